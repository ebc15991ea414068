//! v3: the strongest search here. Unlike v1 and v2 it sees the game's history and the draw rules.

mod features;
mod order;
mod search;
mod spec;
mod transpositions;
mod tuner;
mod weights;

pub use search::V3;
pub use spec::{V3Spec, WeightSet};
pub use tuner::Tuner;
pub use weights::V3Weights;
