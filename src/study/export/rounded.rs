//! A stored table as the terminal shows it.

use std::path::Path;

use itertools::Itertools;

use super::any_table;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::Named;
use crate::experiment::definition::Labels;
use crate::experiment::results::tables::{ClaimRow, ContrastRow, RatingRow, SummaryRow};
use crate::render::table::{StoredTable, Table};
use crate::run::store::read_manifest;
use crate::study::blunders::{self, BlunderRow};
use crate::study::exam::{self, ExamRow};
use crate::study::report::{RunView, digest};
use crate::study::reproduce::{ExplanationRow, as_claims};
use crate::study::tuning::{self, PathRow};

/// A summary shows its usual metrics, unless its rows `are_picked_by_metric`. `notes` gets what
/// all its cells have in common.
pub fn rounded_table(
    stored: &StoredTable,
    folder: &Path,
    pivot: Option<&str>,
    are_picked_by_metric: bool,
    notes: &mut Vec<String>,
) -> Result<Table<'static>> {
    let plan = read_manifest(folder)?.map(|manifest| manifest.job.plan()).unwrap_or_default();
    let empty = || RunView::empty(&plan);
    if stored.holds::<SummaryRow>() {
        let view = RunView { summary: stored.rows()?, ..empty() }.relabelled();
        return summary(&view, pivot, are_picked_by_metric, notes);
    }

    let table = match () {
        () if pivot.is_some() => return Err(bad_input!("--pivot: only a summary.csv has axes")),
        () if stored.holds::<ClaimRow>() => {
            let claims = match stored.has_column("change") {
                true => as_claims(&stored.rows::<ExplanationRow>()?, &plan),
                false => RunView { claims: stored.rows()?, ..empty() }.relabelled().claims,
            };
            notes.extend(digest::assumed_size_note(claims.iter()));
            digest::claims(&claims)
        }
        () if stored.holds::<ExamRow>() => exam::digest(&stored.rows()?),
        () if stored.holds::<PathRow>() => tuning::digest(&stored.rows()?).0,
        () if stored.holds::<ContrastRow>() => digest::contrasts(&stored.rows()?),
        () if stored.holds::<RatingRow>() => {
            digest::ratings(&RunView { ratings: stored.rows()?, ..empty() }.relabelled().ratings)
        }
        () if stored.holds::<BlunderRow>() => {
            blunders::overview(&blunders::labelled(stored.rows()?, &plan))
        }
        () => any_table::rounded(stored.table(), &Labels::of(&plan)),
    };
    Ok(Table { is_rounded: true, ..table })
}

fn summary(
    view: &RunView,
    pivot: Option<&str>,
    are_picked_by_metric: bool,
    notes: &mut Vec<String>,
) -> Result<Table<'static>> {
    let (plan, rows) = (view.plan, &view.summary);
    let usual = digest::usual_metrics(plan, rows);
    let metrics = match pivot {
        _ if are_picked_by_metric => {
            rows.iter().map(|row| row.metric).unique_by(|it| it.name()).collect()
        }
        Some(_) => vec![if plan.cells.is_empty() { usual[0] } else { plan.main_metric() }],
        None => usual,
    };
    let digest = digest::summary(rows, &metrics);
    notes.extend((!digest.shared.is_empty()).then(|| format!("all cells have {}", digest.shared)));
    let Some(axis) = pivot else { return Ok(digest.table) };
    notes.extend(
        metrics
            .iter()
            .exactly_one()
            .ok()
            .map(|&only| format!("the table shows the {}", view.in_words(only))),
    );
    digest::pivot(rows, &metrics, &axis.to_lowercase().replace('-', "_")).at("--pivot")
}
