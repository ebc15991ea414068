//! What a position is worth, and which rules that depends on.

pub mod rules;
pub mod state;
pub mod true_value;
