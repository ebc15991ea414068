//! v3, whose search v4 shares. Unlike v1 and v2 it sees the game's history and the draw rules.

mod features;
mod order;
mod plain_features;
mod search;
mod spec;
mod transpositions;
mod tuner;
mod weights;

pub use features::features;
pub use search::{Aim, V3, V3Search};
pub use spec::{V3Spec, WeightSet};
pub use transpositions::WON;
pub use tuner::Tuner;
pub use weights::{Heuristic, LaneWeights, Reliance, V3Weights};
