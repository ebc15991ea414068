//! The calibration in a report.

use std::path::Path;

use itertools::Itertools;

use super::simulate::CalibrationRow;
use crate::charts::{ChartAxis, ForestRow};
use crate::error::Result;
use crate::report::Section;
use crate::report::figures::{forest, forest_figure};
use crate::table::{Table, Unit, read_rows, row};

pub fn section(folder: &Path) -> Result<Option<Section>> {
    let rows: Vec<CalibrationRow> = read_rows(folder)?;
    let coverages = rows.iter().filter(|row| row.measure == "coverage");
    let coverages = coverages.map(|row| ForestRow {
        label: format!("{}: {}", row.method, row.situation),
        bounds: row.bounds,
        ..ForestRow::default()
    });
    let axis = ChartAxis::new("Share of intervals that hold the truth", Unit::Percent)
        .guided([0.95], "the promised 95%");
    let caption = "Some methods are conservative by design, and so lie well above the line.";
    let figure = forest_figure(
        "calibration",
        "Coverage in simulated studies".into(),
        caption,
        forest(axis, coverages, "95% interval"),
    );
    let line = |row: &CalibrationRow| {
        row![
            &row.method,
            &row.situation,
            &row.measure,
            Unit::Percent.round(row.bounds),
            &row.aim,
            row.meets_aim
        ]
    };
    let columns = ["method", "situation", "measure", "estimate", "aim", "meets_aim"];
    Ok(figure.map(|figure| Section {
        name: "calibration".into(),
        question: "Do our intervals and tests keep their promises?".into(),
        answer: format!(
            "In simulations with a known truth, {} of {} cases meet their aim.",
            rows.iter().filter(|row| row.meets_aim).count(),
            rows.len()
        ),
        figures: vec![figure],
        tables: vec![(
            "All cases",
            Table::with_columns(columns, rows.iter().map(line).collect_vec()),
        )],
        ..Section::default()
    }))
}
