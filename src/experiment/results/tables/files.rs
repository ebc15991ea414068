//! Which tables a run has.

use super::cells::{BranchingRow, OverallRow, PairsRow, SprtRow, SummaryRow};
use super::claims::{ClaimRow, ContrastRow};
use super::leagues::{CrossRow, RatingRow};
use super::openings::OpeningResultRow;
use super::parity::ParityRow;
use super::rating::StandingRow;
use crate::experiment::definition::Plan;
use crate::experiment::results::findings::Findings;
use crate::render::table::{FileRow, Table};

/// A file's name, and how its table is made.
type RunFile = (&'static str, fn(&Findings) -> Table);

pub fn files_of(plan: &Plan) -> impl Iterator<Item = RunFile> + use<> {
    all_files(plan).into_iter().filter_map(|(is_wanted, file)| is_wanted.then_some(file))
}

/// Whether some run has a table of this name.
pub fn is_run_table(name: &str) -> bool {
    all_files(&Plan::default()).iter().any(|(_, file)| file.0 == name)
}

/// Each with whether the plan has it.
fn all_files(plan: &Plan) -> [(bool, RunFile); 12] {
    let has_lists = !plan.opening_lists.is_empty();
    [
        (true, (SummaryRow::FILE, SummaryRow::table)),
        (plan.cells.iter().any(|cell| cell.a != cell.b), (PairsRow::FILE, PairsRow::table)),
        (plan.has_pools, (OverallRow::FILE, OverallRow::table)),
        (has_lists, (OpeningResultRow::FILE, |it| Table::of(OpeningResultRow::all(it)))),
        (plan.branching, (BranchingRow::FILE, BranchingRow::table)),
        (plan.has_sequential_test(), (SprtRow::FILE, SprtRow::table)),
        (plan.ratings.is_some(), (RatingRow::FILE, |it| Table::of(RatingRow::all(it)))),
        (plan.ratings.is_some(), (CrossRow::FILE, |it| Table::of(CrossRow::all(it)))),
        (plan.rating.is_some(), (StandingRow::FILE, |it| Table::of(StandingRow::all(it)))),
        (plan.has_parity, (ParityRow::FILE, ParityRow::table)),
        (!plan.contrasts.is_empty(), (ContrastRow::FILE, |it| Table::of(ContrastRow::all(it)))),
        (!plan.claims.is_empty(), (ClaimRow::FILE, |it| Table::of(ClaimRow::all(it)))),
    ]
}
