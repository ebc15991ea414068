//! The true values of positions, by retrograde analysis.
//!
//! A [`SolvePlan`] solves one [`Sector`] after another, and a [`WdlPlan`] does so far sooner but
//! without distances. [`Tablebase`] looks positions up in what either has written.

mod check;
mod counts;
mod distance;
mod folder;
mod index;
mod openings;
mod play;
mod tablebase;
mod value;
mod wdl;

pub use counts::{EndgameRow, SectorRow, endgames_table, sectors_table};
pub use distance::plan::{SolvePlan, check_solvable};
pub use folder::Preparation;
pub use index::layout::{Index, Layout};
pub use index::sector::Sector;
pub use openings::{OpeningValue, opening_values};
pub use play::probe::{Guide, Probe, best_line};
pub use play::valued::ValuedTurn;
pub use tablebase::census::Censuses;
pub use tablebase::label::Label;
pub use tablebase::lookup::Tablebase;
pub use value::rules::are_alike_but_for_draws;
pub use value::true_value::TrueValue;
pub use wdl::{WdlPlan, check_wdl_solvable};
