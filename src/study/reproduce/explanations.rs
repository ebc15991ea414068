//! `explanations.csv`: claims that differ, measured again with something changed.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::input::{Named, named, serde_by_name};
use crate::experiment::definition::Plan;
use crate::experiment::results::tables::ClaimRow;
use crate::render::table::{StoredTable, file_row};
use crate::study::report::{Presented, Rounding, relabel_claim};

pub const V0_CAME_LATER: &str = "v0 is our old engine, v1, with a sign slip that makes it judge positions from the \
    wrong side. It was thought of after v1 had failed, so it is at best an explanation that fits, and no proof of \
    what the page's engine did.";
const FITTED_WAS_PICKED: &str = "The fitted engine is the one of a grid of plausible engines that matched the most \
    claims in the full run. It was picked after seeing the data, and then measured again on a fresh seed, with as \
    many games as the claim that it explains.";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Change {
    #[default]
    V0,
    Fitted,
}
named!(Change, "change": "v0" => V0, "fitted" => Fitted);
serde_by_name!(Change);

impl Change {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::V0 => "v0",
            Self::Fitted => "the fitted engine",
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ExplanationRow {
    pub row: ClaimRow,
    pub change: Change,
}
file_row!(ExplanationRow, "explanations.csv");

impl Presented for ExplanationRow {
    const ROUNDING: Rounding = Rounding::Digest(|job| {
        let claims = as_claims(&job.stored.rows()?, job.plan);
        Ok(job.digest_claims(&claims))
    });

    fn is_in(stored: &StoredTable) -> bool {
        ClaimRow::is_in(stored) && stored.has_column("change")
    }
}

impl ExplanationRow {
    /// That of its claim, and what was changed.
    pub fn name(&self) -> String {
        format!("{}, {}", self.row.claim, self.change.name())
    }
}

/// As claims whose names say what was changed.
pub fn as_claims(rows: &[ExplanationRow], plan: &Plan) -> Vec<ClaimRow> {
    let claim = |explanation: &ExplanationRow| {
        let mut row = ClaimRow { claim: explanation.name(), ..explanation.row.clone() };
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
