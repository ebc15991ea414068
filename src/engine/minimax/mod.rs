//! v0, v1 and v2: fixed-depth negamax, whose answer depends on the position alone.
//!
//! [`plain`] defines what they compute, and [`fast`] computes the same for the rules that it covers.

mod fast;
mod node;
mod plain;
mod plain_evaluation;
mod player;
mod spec;
mod transpositions;

pub use player::Minimax;
pub use spec::{MinimaxSpec, Version};
