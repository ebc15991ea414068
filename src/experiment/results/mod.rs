//! What games come to: a cell's result, verdicts on claims, ratings, and the tables of a run.

mod batch;
mod caveats;
mod cell;
mod findings;
mod league;
mod standings;
pub mod tables;
mod verdict;

pub use batch::{Batch, GameDetails, Pair, TurnNote};
pub use caveats::{
    Caveat, CaveatKind, Caveats, Severity, TOO_FEW, TestOutcome, doubt_among, is_worth_a_doubt,
    so_uncertain, too_few_for, why_rough,
};
pub use cell::{CellResult, CellScore};
pub use findings::Findings;
pub use standings::{Standing, Step, are_settled};
pub use verdict::{Judgement, Verdict};
