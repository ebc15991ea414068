//! v4: v3's search, with an evaluation that has learnt from the solved games.

mod book;
mod built_in;
mod evaluation;
pub mod inputs;
mod network;
mod player;
mod spec;
mod weights;

pub use book::OpeningBook;
pub use built_in::{check_knows, knows, result_in_book};
pub use player::{CERTAIN, V4};
pub use spec::V4Spec;
pub use weights::V4Weights;
