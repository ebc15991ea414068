//! `explanations.csv`: claims that differ, measured again with something changed.

use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::input::{Named, named, serde_by_name};
use crate::experiment::definition::Plan;
use crate::experiment::results::Verdict;
use crate::experiment::results::tables::ClaimRow;
use crate::render::table::{file_row, read_rows};
use crate::study::report::{RunView, Section, figures, relabel_claim};

pub const V0_CAME_LATER: &str = "v0 is v1 with a sign slip in its search. It was thought of after v1 had failed, so it \
    is at best an explanation that fits, and no proof of what the page's engine did.";
const FITTED_WAS_PICKED: &str = "The fitted engine is the one of the multiverse that matched the most claims. It was \
    picked after seeing the data, and then measured again on a fresh seed.";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Change {
    #[default]
    V0,
    Fitted,
}
named!(Change, "change": "v0" => V0, "fitted" => Fitted);
serde_by_name!(Change);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ExplanationRow {
    pub row: ClaimRow,
    pub change: Change,
}
file_row!(ExplanationRow, "explanations.csv");

/// As claims whose names say what was changed.
pub fn as_claims(rows: &[ExplanationRow], plan: &Plan) -> Vec<ClaimRow> {
    let claim = |ExplanationRow { row, change }: &ExplanationRow| {
        let mut row =
            ClaimRow { claim: format!("{}, {}", row.claim, change.name()), ..row.clone() };
        relabel_claim(plan, &mut row);
        row
    };
    rows.iter().map(claim).collect()
}

/// What a reader must know of how the changes were chosen.
pub fn caveats(rows: &[ExplanationRow]) -> impl Iterator<Item = &'static str> {
    rows.iter().map(|row| row.change).dedup().map(|change| match change {
        Change::V0 => V0_CAME_LATER,
        Change::Fitted => FITTED_WAS_PICKED,
    })
}

/// Such as "2 of the 5 are consistent, and 3 differ (a; b; c)".
pub fn tally(rows: &[ClaimRow], what: &str) -> String {
    let having = |verdict| {
        rows.iter().filter(|row| row.verdict == verdict).map(|row| &row.claim).collect_vec()
    };
    let count = |verdict, [one, many]: [&str; 2]| match having(verdict).len() {
        0 => None,
        count => Some(format!(
            "{count} {} ({})",
            if count == 1 { one } else { many },
            having(verdict).iter().join("; ")
        )),
    };
    let others = [
        count(Verdict::Differs, ["differs", "differ"]),
        count(Verdict::Inconclusive, ["is inconclusive", "are inconclusive"]),
    ];
    let consistent = having(Verdict::Consistent).len();
    let verb = if consistent == 1 { "is" } else { "are" };
    let others: String = others.into_iter().flatten().map(|text| format!(", and {text}")).collect();
    format!("{consistent} of {} {what} {verb} consistent with the page{others}.", rows.len())
}

pub fn section(folder: &Path, plan: &Plan) -> Result<Option<Section>> {
    let changed = read_rows(folder)?;
    let rows = as_claims(&changed, plan);

    let figure = figures::claims(
        "explanations",
        "The claims that differ, with one thing changed",
        &rows,
        &RunView::empty(plan).interval(),
    );
    Ok(figure.map(|figure| Section {
        name: "explanations".into(),
        question: "What would explain the claims that differ?".into(),
        answer: tally(&rows, "changed measurements"),
        figures: vec![figure],

        paragraphs: caveats(&changed).map(str::to_owned).collect(),
        ..Section::of_verdicts(&rows)
    }))
}
