//! The calibration in a report, with the worst case of each method.

use std::path::Path;

use itertools::Itertools;

use super::simulate::{CalibrationRow, share_of};
use crate::base::error::Result;
use crate::render::charts::ChartAxis;
use crate::render::table::{Bounds, Table, Unit, Value, read_rows, row};
use crate::study::report::figures::{Figure, forest, forest_figure, plain_row};
use crate::study::report::{Section, SectionTable};

const WORST_CASES: &str = "A method's worst case, in the table, is where it misses the truth or errs most often, with a \
    warning or without. The figure counts only the misses that come with no warning, so its case can be another.";

pub fn section(folder: &Path) -> Result<Option<Section>> {
    let rows: Vec<CalibrationRow> = read_rows(folder)?;
    let (good, all) = (rows.iter().filter(|row| row.meets_aim).count(), rows.len());
    Ok(figure(&rows).map(|figure| Section {
        name: "calibration".into(),
        question: "Do our intervals and tests keep their promises?".into(),
        answer: format!("In simulations with a known truth, {good} of {all} cases meet their aim."),
        figures: vec![figure],
        lead: Some(SectionTable::of::<CalibrationRow>("Worst cases", worst_cases(&rows))),
        paragraphs: vec![WORST_CASES.into()],
        tables: vec![SectionTable::of::<CalibrationRow>("All cases", all_cases(&rows))],
        ..Section::default()
    }))
}

fn figure(rows: &[CalibrationRow]) -> Option<Figure> {
    let misses = |row: &CalibrationRow| {
        row.unwarned_misses.unwrap_or(1.0 - row.bounds.estimate.unwrap_or_default())
    };
    let least_reliable = |cases: Vec<&CalibrationRow>| {
        let worst = cases.iter().max_by(|a, b| misses(a).total_cmp(&misses(b)))?;
        let label = format!("{}: {}", worst.method, worst.situation);
        Some(plain_row(label, share_of(worst.repeats, 1.0 - misses(worst))))
    };
    let methods = by_method(rows).into_iter().filter(|cases| cases[0].is_coverage());
    let label = "Share of intervals that hold the truth or come with a warning";
    let axis = ChartAxis::new(label, Unit::Percent)
        .guided([0.93, 0.95], "our aim of at least 93%, and the nominal 95%");
    let chart = forest(axis, methods.filter_map(least_reliable), "95% interval");
    let title = "Where each method most often misses with no warning";
    let caption = "Each row is the lowest of many simulations, and so lies a little low by chance. That is why the aim is two points below 95%.";
    forest_figure("calibration", title, caption, chart)
}

fn all_cases(rows: &[CalibrationRow]) -> Table<'static> {
    let line = |row: &CalibrationRow| {
        let CalibrationRow { method, situation, measure, aim, .. } = row;
        let estimate = Unit::Percent.round(row.bounds);
        row![method, situation, measure, estimate, percent(row.warned), aim, row.meets_aim]
    };
    let columns = ["method", "situation", "measure", "estimate", "warned", "aim", "meets_aim"];
    Table::with_columns(columns, rows.iter().map(line).collect_vec())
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
        let CalibrationRow { method, situation, measure, bounds, warned, .. } = cases[0];
        let misses = cases.iter().filter_map(|row| row.unwarned_misses).reduce(f64::max);
        let [share, warned, misses] = [bounds.estimate, *warned, misses].map(percent);
        row![method, cases.len(), situation, measure, share, warned, misses]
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
