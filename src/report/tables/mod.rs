//! The tidy tables that are written as CSV: one observation a row, and rates as fractions.

mod cells;
mod claims;
mod leagues;
pub mod multiverse;

pub use cells::summary;
pub use claims::{board_row, claim_row, claims, exact};

use super::{Table, Value, row};
use crate::claims::Findings;
use crate::experiment::Plan;
use crate::measure::StopRule;
use crate::stats::Estimate;

/// A file of a run, whether a plan leads to it, and how it is made.
type Output = (&'static str, fn(&Plan) -> bool, fn(&Findings) -> Table);

const OUTPUTS: [Output; 8] = [
    ("summary.csv", |_| true, summary),
    ("pairs.csv", |plan| plan.cells.iter().any(|cell| cell.a != cell.b), cells::pairs),
    ("branching.csv", |plan| plan.branching, cells::branching),
    ("sprt.csv", |plan| matches!(plan.stop, Some(StopRule::Sprt(_))), cells::sprt_path),
    ("ratings.csv", |plan| plan.ratings.is_some(), leagues::ratings),
    ("cross_table.csv", |plan| plan.ratings.is_some(), leagues::cross_table),
    ("contrasts.csv", |plan| !plan.contrasts.is_empty(), claims::contrasts),
    (
        "claims.csv",
        |plan| !plan.claims.is_empty(),
        |f| claims(f.judgements.iter().map(claim_row).collect()),
    ),
];

/// The files of the tables that a plan leads to.
pub fn file_names(plan: &Plan) -> impl Iterator<Item = &'static str> {
    OUTPUTS.iter().filter(|output| output.1(plan)).map(|output| output.0)
}

/// Each table of a run, with the name of its file.
pub fn all(findings: &Findings) -> impl Iterator<Item = (&'static str, Table<'_>)> {
    let wanted = OUTPUTS.iter().filter(|output| output.1(&findings.plan));
    wanted.map(|(name, _, make)| (*name, make(findings)))
}

/// The columns `estimate,low,high`.
pub fn bounded(estimate: &Estimate) -> Vec<Value> {
    let interval = estimate.interval;
    row![estimate.value, interval.map(|i| i.low), interval.map(|i| i.high)]
}

/// An effective sample size, which is not known to more than a decimal.
fn effective(estimate: &Estimate) -> f64 {
    (estimate.effective * 10.0).round() / 10.0
}
