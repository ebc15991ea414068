//! How often the engines of a run throw away a win or a draw, going by solved tables.

mod endgames;
mod figures;
mod games;
mod judge;
mod parity;
mod rates;
mod section;
mod series;
mod trial;

pub use judge::Judge;
pub use rates::{BlunderRow, labelled, overview};
pub use section::section;
