//! The worst case of each method.

use itertools::Itertools;

use super::simulate::CalibrationRow;
use crate::render::table::{Bounds, Table, Unit, Value, row};

/// Each method's cases, the worst first.
pub(super) fn by_method(rows: &[CalibrationRow]) -> Vec<Vec<&CalibrationRow>> {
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
    let percent = |share: Option<f64>| {
        Value::from(share.map(|share| Unit::Percent.round(Bounds::bare(share))))
    };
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
