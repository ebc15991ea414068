//! What games come to: a cell's result, verdicts on claims, ratings, and the tables of a run.

mod batch;
mod branching;
mod caveats;
mod cell;
mod details;
mod findings;
mod gate;
mod grouped;
mod league;
mod measurement;
mod study;
pub mod tables;
mod verdict;

pub use batch::{Batch, Pair};
pub use caveats::{Caveat, CaveatKind, Caveats, Severity, TestOutcome};
pub use cell::{CellResult, CellScore};
pub use details::{GameDetails, TurnNote};
pub use findings::Findings;
pub use verdict::{Judgement, Verdict};
