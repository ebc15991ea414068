//! The row types that say how they are rounded and drawn, and asking them.

use std::path::Path;

use itertools::Itertools;

use super::any_table;
use crate::base::error::{Result, bad_input};
use crate::experiment::definition::Labels;
use crate::experiment::results::tables::{
    ClaimRow, ContrastRow, CrossRow, OpeningResultRow, ParityRow, RatingRow, StandingRow,
    SummaryRow,
};
use crate::render::table::{StoredTable, Table};
use crate::run::store::{Job, Manifest, read_manifest};
use crate::study::report::{DigestJob, Presented, Rounding, Section, pivoted_cross_table};
use crate::study::{blunders, exam, reproduce, review, tuning};

/// In the order of their sections. A table is of the first type that knows it.
static ROW_TYPES: &[RowType] = &[
    RowType::of::<StandingRow>(),
    RowType::of::<SummaryRow>(),
    RowType::of::<reproduce::ExplanationRow>(),
    RowType::of::<ClaimRow>(),
    RowType::of::<exam::ExamRow>(),
    RowType::of::<tuning::PathRow>(),
    RowType::of::<ContrastRow>(),
    RowType::of::<ParityRow>(),
    RowType::of::<RatingRow>(),
    RowType::of::<CrossRow>(),
    RowType::of::<OpeningResultRow>(),
    RowType::of::<review::ReviewRow>(),
    RowType::of::<blunders::CourseRow>(),
    RowType::of::<blunders::BlunderRow>(),
    RowType::of::<blunders::ParityRow>(),
    RowType::of::<reproduce::calibration::CalibrationRow>(),
];

struct RowType {
    main_file: Option<&'static str>,
    rounding: Rounding,
    is_in: fn(&StoredTable) -> bool,
    is_on_page_of: fn(&Job) -> bool,
    sections: fn(&Path, &Manifest) -> Result<Vec<Section>>,
}

impl RowType {
    const fn of<R: Presented>() -> Self {
        Self {
            main_file: if R::IS_MAIN { Some(R::FILE) } else { None },
            rounding: R::ROUNDING,
            is_in: R::is_in,
            is_on_page_of: R::is_on_page_of,
            sections: R::sections,
        }
    }
}

/// The first of these files that a folder has stands for it.
pub fn main_tables() -> impl Iterator<Item = &'static str> {
    ROW_TYPES.iter().filter_map(|row_type| row_type.main_file)
}

pub fn sections(folder: &Path, manifest: &Manifest) -> Result<Vec<Section>> {
    let shown = ROW_TYPES.iter().filter(|row_type| (row_type.is_on_page_of)(&manifest.job));
    shown.map(|row_type| (row_type.sections)(folder, manifest)).flatten_ok().collect()
}

/// A stored table as the terminal shows it. `notes` gets what is to be said beside it.
pub fn rounded_table(
    stored: &StoredTable,
    folder: &Path,
    pivot: Option<&str>,
    are_picked_by_metric: bool,
    notes: &mut Vec<String>,
) -> Result<Table<'static>> {
    let plan = &read_manifest(folder)?.map(|manifest| manifest.job.plan()).unwrap_or_default();
    let job = DigestJob { stored, plan, pivot, are_picked_by_metric, notes };
    if pivot.is_some() && CrossRow::is_in(stored) {
        return pivoted_cross_table(job);
    }
    if pivot.is_some() && !SummaryRow::is_in(stored) {
        return Err(bad_input!("--pivot: only a summary.csv and a cross_table.csv have axes"));
    }
    let plainly = |unit| any_table::rounded(stored.table(), &Labels::of(plan), unit);
    let row_type = ROW_TYPES.iter().find(|row_type| (row_type.is_in)(stored));
    let table = match row_type.map(|row_type| &row_type.rounding) {
        Some(Rounding::Digest(digest)) => digest(job)?,
        Some(&Rounding::Plain(unit)) => plainly(Some(unit)),
        Some(Rounding::ByMetric) | None => plainly(None),
    };
    // A summary is set for a paper only if it has an estimate to round.
    Ok(Table { is_rounded: !SummaryRow::is_in(stored), ..table })
}
