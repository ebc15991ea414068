//! The tidy tables of a run: one observation a row, and rates as fractions.

mod cells;
mod claims;
mod files;
mod leagues;
mod openings;
mod parity;
mod rating;

pub use cells::{BranchingRow, CellColumns, OverallRow, PairCounts, PairsRow, SprtRow, SummaryRow};
pub use claims::{ClaimRow, ContrastRow};
pub use files::{files_of, is_run_table};
pub use leagues::{CrossRow, RatingRow};
pub use openings::OpeningResultRow;
pub use parity::ParityRow;
pub use rating::StandingRow;
