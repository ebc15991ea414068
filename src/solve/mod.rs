//! What can be known exactly, by counting or by retrograde analysis.
//!
//! A [`Plan`] solves one [`Sector`] after another, and [`Tables`] looks positions up.

mod census;
mod check;
mod counting;
mod exits;
mod index;
mod plan;
mod retrograde;
mod sector;
mod state;
mod subsets;
mod table;
mod tables;
mod value;

pub use census::Census;
pub use counting::{BoardFacts, FullBoards};
pub use plan::{Plan, check_solvable};
pub use sector::Sector;
pub use tables::{LABEL, Tables};
pub use value::TrueValue;
