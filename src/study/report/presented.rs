//! What a row type says of how its table is rounded and drawn, and what those of a run say.

use std::iter::repeat;
use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::digest;
use super::parity::{COLUMNS, ParityEffects};
use super::section::Section;
use super::view::RunView;
use crate::base::error::{Locate, Result};
use crate::base::input::{Named, plain_key, unknown};
use crate::engine::Resources;
use crate::experiment::definition::Plan;
use crate::experiment::results::tables::{
    ClaimRow, ContrastRow, CrossRow, OpeningResultRow, ParityRow, RatingRow, StandingRow,
    SummaryRow,
};
use crate::experiment::results::too_few_for;
use crate::render::table::{FileRow, StoredTable, Table, Unit};
use crate::run::store::{Job, Manifest};

/// A row type that has this is listed in `export/row_types.rs`.
pub trait Presented: FileRow + Serialize + Default {
    const ROUNDING: Rounding;
    /// Whether its table can stand for a whole folder.
    const IS_MAIN: bool = false;

    /// A table is known by its columns, as its file may have been renamed.
    fn is_in(stored: &StoredTable) -> bool {
        stored.holds::<Self>()
    }

    /// Most tables are about games, of which an exam or a tuning keeps none.
    fn is_on_page_of(job: &Job) -> bool {
        !matches!(job, Job::Exam(_) | Job::Tuning(_))
    }

    /// What it adds to the page of a folder, which need not have its table.
    fn sections(_folder: &Path, _manifest: &Manifest) -> Result<Vec<Section>> {
        Ok(Vec::new())
    }
}

pub enum Rounding {
    /// It is laid out afresh, as in the terminal.
    Digest(fn(DigestJob) -> Result<Table<'static>>),
    /// It keeps its rows, whose estimates have this unit.
    Plain(Unit),
    /// It keeps its rows, each in the unit of the metric that it names.
    ByMetric,
}

pub struct DigestJob<'a> {
    pub stored: &'a StoredTable,
    /// Empty for a table with no manifest beside it.
    pub plan: &'a Plan,
    pub pivot: Option<&'a str>,
    pub are_picked_by_metric: bool,
    pub notes: &'a mut Vec<String>,
}

impl DigestJob<'_> {
    pub fn digest_claims(self, claims: &[ClaimRow]) -> Table<'static> {
        self.notes.extend(digest::assumed_size_note(claims.iter()));
        digest::claims(claims)
    }
}

impl Presented for SummaryRow {
    const ROUNDING: Rounding = Rounding::Digest(summary);
    const IS_MAIN: bool = true;

    fn sections(folder: &Path, manifest: &Manifest) -> Result<Vec<Section>> {
        Section::of_run(folder, manifest, &manifest.drawn_metrics, &Resources::default())
            .map(Vec::from_iter)
    }
}

impl Presented for ClaimRow {
    const ROUNDING: Rounding = Rounding::Digest(|job| {
        let view = RunView { claims: job.stored.rows()?, ..RunView::empty(job.plan) };
        Ok(job.digest_claims(&view.relabelled().claims))
    });
    const IS_MAIN: bool = true;
}

impl Presented for ContrastRow {
    const ROUNDING: Rounding = Rounding::Digest(|job| {
        let rows: Vec<Self> = job.stored.rows()?;
        job.notes.extend(digest::doubt_of_contrasts(rows.iter()));
        Ok(digest::contrasts(&rows))
    });
}

impl Presented for ParityRow {
    const ROUNDING: Rounding = Rounding::Digest(parity);
}

impl Presented for RatingRow {
    const ROUNDING: Rounding = Rounding::Digest(|job| {
        let view = RunView { ratings: job.stored.rows()?, ..RunView::empty(job.plan) };
        let rows = view.relabelled().ratings;
        job.notes.extend(digest::doubt_of_ratings(&rows));
        Ok(digest::ratings(&rows))
    });
}

impl Presented for StandingRow {
    const ROUNDING: Rounding = Rounding::Digest(|job| {
        let view = RunView { standings: job.stored.rows()?, ..RunView::empty(job.plan) };
        Ok(digest::standings(&view.relabelled().standings, false))
    });
    const IS_MAIN: bool = true;
}

impl Presented for CrossRow {
    const ROUNDING: Rounding = Rounding::Plain(Unit::Percent);
}

impl Presented for OpeningResultRow<'_> {
    const ROUNDING: Rounding = Rounding::Plain(Unit::Percent);
}

/// It shows its usual metrics, unless its rows are picked by metric.
fn summary(job: DigestJob) -> Result<Table<'static>> {
    let DigestJob { stored, plan, pivot, are_picked_by_metric, notes } = job;
    let view = RunView { summary: stored.rows()?, ..RunView::empty(plan) }.relabelled();
    let rows = &view.summary;
    let usual = digest::usual_metrics(plan, rows);
    let metrics = match pivot {
        _ if are_picked_by_metric => {
            rows.iter().map(|row| row.metric).unique_by(|metric| metric.name()).collect()
        }
        Some(_) => vec![if plan.cells.is_empty() { usual[0] } else { plan.main_metric() }],
        None => usual,
    };
    let digest = digest::summary(rows, &metrics);
    notes.extend((!digest.shared.is_empty()).then(|| format!("all cells have {}", digest.shared)));
    notes.extend(view.doubt(metrics.iter().copied()));
    let Some(axis) = pivot else { return Ok(digest.table) };
    if let [only] = metrics[..] {
        notes.push(format!("the table shows the {}", view.in_words(only)));
    }
    digest::pivot(rows, &metrics, &plain_key(axis)).at("--pivot")
}

/// It shows the main metric, unless its rows are picked by metric.
fn parity(job: DigestJob) -> Result<Table<'static>> {
    let view = RunView { parity: job.stored.rows()?, ..RunView::empty(job.plan) }.relabelled();
    let mut metrics =
        view.parity.iter().map(|row| row.metric).unique_by(|it| it.name()).collect_vec();
    if !job.are_picked_by_metric && metrics.contains(&job.plan.main_metric()) {
        metrics = vec![job.plan.main_metric()];
    }
    let mut rows = Vec::new();
    for metric in metrics {
        let effects = ParityEffects::of(&view, metric);
        job.notes.extend(effects.doubt());
        rows.extend(effects.table().with_column("metric", repeat(metric.name().into())).rows);
    }
    Ok(Table::with_columns(COLUMNS.into_iter().chain(["metric"]), rows))
}

/// With a column for each opponent, which is `b` in whatever way the experiment varies that.
pub fn pivoted_cross_table(job: DigestJob) -> Result<Table<'static>> {
    let axis = plain_key(job.pivot.unwrap_or_default());
    if !["opponent", "b", "depth"].contains(&&*axis) && !axis.starts_with("b_") {
        return Err(unknown("axis", &axis, ["opponent"])).at("--pivot");
    }
    let mut view =
        RunView { pairings: job.stored.rows()?, ..RunView::empty(job.plan) }.relabelled();
    view.pairings.iter_mut().for_each(|row| row.opening = view.labels.opening(&row.opening));
    job.notes.push("the table shows the score of the row against the column".into());
    let rough = view.pairings.iter().filter(|row| row.is_in_doubt() && *row.engine < *row.opponent);
    job.notes
        .extend(too_few_for(rough.map(|row| format!("{} against {}", row.engine, row.opponent))));
    Ok(digest::cross_table(&view.pairings))
}
