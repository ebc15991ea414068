//! What a position is worth, and which rules that depends on.

pub mod rules;
pub mod standing;
pub mod state;
pub mod steps;
pub mod true_value;
