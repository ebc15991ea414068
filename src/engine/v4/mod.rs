//! v4: v3's search, with an evaluation that has learnt from the solved games.

mod built_in;
mod evaluation;
pub mod inputs;
mod network;
mod player;
mod weights;

pub use built_in::{OpeningBook, check_knows, knows, result_in_book};
pub use player::{CERTAIN, V4, V4Spec};
pub use weights::V4Weights;
