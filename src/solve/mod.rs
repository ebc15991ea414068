//! The true values of positions, by retrograde analysis.
//!
//! A [`SolvePlan`] solves one [`Sector`] after another, and [`Tables`] looks positions up.

mod census;
mod check;
mod endgames;
mod exits;
mod folder;
mod index;
mod plan;
mod retrograde;
mod sector;
mod sector_table;
mod state;
mod subsets;
mod tables;
mod value;
mod value_rules;

pub use endgames::write_endgames;
pub use folder::{check_folder, claim_folder, clear_folder};
pub use plan::{SolvePlan, check_solvable};
pub use sector::Sector;
pub use tables::Tables;
pub use value::TrueValue;
