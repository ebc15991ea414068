//! From an experiment file, or the flags of a match, to checked cells that are ready to play.

mod axes;
mod bundle;
mod cell;
mod claims;
mod conditions;
mod declarations;
mod fields;
mod grid;
mod labels;
mod line;
mod opening_file;
mod openings;
mod plan;
mod questions;
mod reading;
mod refereeing;
mod shard;
mod starts;

pub use axes::{MOST_CELLS, has_own_column};
pub use bundle::{BUNDLE_FOLDER, BUNDLED_EXPERIMENT};
pub use cell::Cell;
pub use claims::{Claim, Expectation, Measurement};
pub use conditions::Conditions;
pub use declarations::{check_engine_name, open_engine};
pub use fields::Fields;
pub use labels::Labels;
pub use line::{is_set_up, opening_from};
pub use opening_file::REDUCED_MARK;
pub use plan::{CellInfo, Plan, Ratings, UNKNOWN_PLAYER};
pub use reading::{Experiment, MOST_GAMES};
pub use shard::Shard;
pub use starts::Starts;
