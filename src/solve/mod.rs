//! The true values of positions, by retrograde analysis.
//!
//! A [`SolvePlan`] solves one [`Sector`] after another, and a [`WdlPlan`] does so far sooner but
//! without distances. [`Tables`] looks positions up in what either has written.

mod census;
mod check;
mod endgames;
mod envelope;
mod exits;
mod folder;
mod index;
mod openings;
mod plan;
mod retrograde;
mod sample;
mod sector;
mod sector_table;
mod sectors_file;
mod state;
mod subsets;
mod tables;
mod value;
mod value_rules;
mod wdl;

pub use endgames::{EndgameRow, endgame_rows};
pub use folder::{check_folder, claim_folder, clear_folder, reuse_tables};
pub use openings::{OpeningValue, opening_values};
pub use plan::{SolvePlan, check_solvable};
pub use sector::Sector;
pub use sectors_file::{SectorRow, sector_rows};
pub use tables::Tables;
pub use value::TrueValue;
pub use wdl::{WdlPlan, check_wdl_solvable};
