//! From an experiment file, or the flags of a match, to checked cells that are ready to play.

mod axes;
mod cell;
mod declarations;
mod fields;
mod grid;
mod openings;
mod plan;
mod questions;
mod reading;
mod shard;

pub use axes::MOST_CELLS;
pub use cell::Cell;
pub use declarations::check_engine_name;
pub use fields::Fields;
pub use openings::REDUCED_MARK;
pub use plan::{CellInfo, Claim, Expectation, Measurement, Plan, Ratings};
pub use reading::{Experiment, MOST_GAMES};
pub use shard::Shard;
