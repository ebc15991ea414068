//! v0, v1 and v2: fixed-depth negamax, whose answer depends on the position alone.
//!
//! They are defined by what they compute. Everything in this folder besides [`spec`] only makes
//! that quicker, and is held to a plain minimax by the tests.

mod batch;
mod children;
mod evaluation;
mod evaluator;
mod gains;
mod generator;
mod horizon;
mod node;
mod player;
mod refutation;
mod root;
mod search;
mod spec;
mod transpositions;

pub use player::Minimax;
pub use spec::{MinimaxSpec, Version};
