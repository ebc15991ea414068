//! The calibration in a report, with the worst case of each method.

use std::path::Path;

use itertools::Itertools;

use super::simulate::{CalibrationRow, share_of};
use crate::base::error::Result;
use crate::render::charts::{ChartAxis, ForestRow};
use crate::render::table::{Bounds, Table, Unit, Value, read_rows, row};

use crate::study::report::figures::{forest, forest_figure};
use crate::study::report::{Section, SectionTable};

pub fn section(folder: &Path) -> Result<Option<Section>> {
    let rows: Vec<CalibrationRow> = read_rows(folder)?;
    let least_reliable =
        by_method(&rows).into_iter().filter(|cases| cases[0].is_coverage()).map(|cases| {
            let misses = |row: &CalibrationRow| {
                row.unwarned_misses.unwrap_or(1.0 - row.bounds.estimate.unwrap_or_default())
            };
            let worst = cases
                .iter()
                .max_by(|a, b| misses(a).total_cmp(&misses(b)))
                .expect("a method has a case");
            ForestRow {
                label: format!("{}: {}", worst.method, worst.situation),
                bounds: share_of(worst.repeats, 1.0 - misses(worst)),
                ..ForestRow::default()
            }
        });
    let axis = ChartAxis::new(
        "Share of intervals that hold the truth or come with a warning",
        Unit::Percent,
    )
    .guided([0.95], "the promised 95%");
    let caption = "Each row is the lowest of many simulations, and so lies a little low by chance. The aim is 93%.";
    let figure = forest_figure(
        "calibration",
        "Where each method most often misses with no warning".into(),
        caption,
        forest(axis, least_reliable, "95% interval"),
    );
    let line = |row: &CalibrationRow| {
        row![
            &row.method,
            &row.situation,
            &row.measure,
            Unit::Percent.round(row.bounds),
            percent(row.warned),
            &row.aim,
            row.meets_aim
        ]
    };
    let columns = ["method", "situation", "measure", "estimate", "warned", "aim", "meets_aim"];
    Ok(figure.map(|figure| Section {
        name: "calibration".into(),
        question: "Do our intervals and tests keep their promises?".into(),
        answer: format!(
            "In simulations with a known truth, {} of {} cases meet their aim.",
            rows.iter().filter(|row| row.meets_aim).count(),
            rows.len()
        ),
        figures: vec![figure],
        lead: Some(SectionTable::of::<CalibrationRow>("Worst cases", worst_cases(&rows))),
        paragraphs: vec![
            "A method's worst case, in the table, is where it misses the truth or errs most often, with a warning or \
             without. The figure counts only the misses that come with no warning, so its case can be another."
                .into(),
        ],
        tables: vec![SectionTable::of::<CalibrationRow>(
            "All cases",
            Table::with_columns(columns, rows.iter().map(line).collect_vec()),
        )],
        ..Section::default()
    }))
}

fn percent(share: Option<f64>) -> Value {
    share.map(|share| Unit::Percent.round(Bounds::bare(share))).into()
}

/// Each method's cases, the worst first.
fn by_method(rows: &[CalibrationRow]) -> Vec<Vec<&CalibrationRow>> {
    let goodness = |row: &CalibrationRow| {
        let share = row.bounds.estimate.unwrap_or_default();
        if row.is_coverage() { share } else { -share }
    };
    let of_method = |method: &String| {
        let cases = rows.iter().filter(|row| row.method == *method);
        cases.sorted_by(|a, b| goodness(a).total_cmp(&goodness(b))).collect()
    };
    rows.iter().map(|row| &row.method).unique().map(of_method).collect()
}

pub fn worst_cases(rows: &[CalibrationRow]) -> Table<'static> {
    let line = |cases: Vec<&CalibrationRow>| {
        let (worst, misses) =
            (cases[0], cases.iter().filter_map(|row| row.unwarned_misses).reduce(f64::max));
        row![
            &worst.method,
            cases.len(),
            &worst.situation,
            &worst.measure,
            percent(worst.bounds.estimate),
            percent(worst.warned),
            percent(misses)
        ]
    };
    let columns = [
        "method",
        "cases",
        "worst case",
        "measure",
        "there",
        "warned there",
        "most unwarned misses",
    ];
    Table::with_columns(columns, by_method(rows).into_iter().map(line).collect_vec())
}
