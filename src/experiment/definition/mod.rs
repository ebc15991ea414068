//! From an experiment file, or the flags of a match, to checked cells that are ready to play.

mod axes;
mod bundle;
mod cell;
mod claims;
mod conditions;
mod declarations;
mod defaults;
mod fields;
mod grid;
pub mod keys;
mod labels;
mod line;
mod opening_file;
mod openings;
mod plan;
mod questions;
mod rating;
mod reading;
mod scales;
mod shard;
mod starts;

pub use axes::{MOST_CELLS, has_own_column};
pub use bundle::{BUNDLE_FOLDER, BUNDLED_EXPERIMENT};
pub use cell::Cell;
pub use claims::{Claim, Expectation, Measurement};
pub use conditions::{Conditions, Refereeing};
pub use declarations::{check_engine_name, open_engine};
pub use defaults::OPENING_KEYS;
pub use fields::Fields;
pub use keys::{MOST_GAMES, REFEREEING_KEYS};
pub use labels::Labels;
pub use line::{is_set_up, opening_from};
pub use opening_file::{GAME_MARK, REDUCED_MARK};
pub use openings::STANDARD;
pub use plan::{CellInfo, FROM_THE_EMPTY_BOARD, Plan, Ratings, UNKNOWN_PLAYER, file_name_for};

pub use rating::RATING_KEYS;
pub use reading::Experiment;
pub use scales::{Entrant, RatingScale};
pub use shard::Shard;
pub use starts::{STANDARD_TURNS, Starts};
