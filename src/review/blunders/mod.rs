//! How often the engines of a run throw away a win or a draw, going by solved tables.

mod endgames;
mod figures;
mod games;
mod judge;
mod parity;
mod rates;
mod series;
mod trial;

pub use figures::add_to_section;
pub use judge::Judge;
pub use rates::overview;
