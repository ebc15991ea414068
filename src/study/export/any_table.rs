//! Rounding a table that has no digest of its own, row by row.

use std::borrow::Cow;

use itertools::Itertools;

use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::experiment::definition::Labels;
use crate::experiment::metrics::Metric;
use crate::render::table::{Bounds, Table, Unit, Value};
use crate::study::review::judging::unit_of_metric;

/// How an interval was made, and names that only serve to group by, are of no use in a paper.
const LEFT_OUT: [&str; 11] = [
    "low",
    "high",
    "confidence",
    "method",
    "effective_n",
    "a_name",
    "b_name",
    "engine_name",
    "opponent_name",
    "first_name",
    "second_name",
];
const PLAYERS: [&str; 7] = ["a", "b", "engine", "opponent", "first", "second", "judge"];
const SIGNS_OF_A_SHARE: [&str; 3] = ["score", "a_score", "situation"];
const SIGNIFICANT_DIGITS: usize = 3;

/// Each estimate is joined with its interval, and any other fraction keeps three digits.
/// `unit` is that of all its estimates, where its row type says so.
pub fn rounded(table: Table, labels: &Labels, unit: Option<Unit>) -> Table<'static> {
    let (names, rows) = (table.columns, table.rows.collect_vec());
    let place = |name: &str| names.iter().position(|it| it == name);
    // The ends of an interval follow their estimate.
    let estimate = place("low")
        .filter(|&low| place("high") == Some(low + 1))
        .and_then(|low| low.checked_sub(1));
    let of_first = place("first_score").filter(|&score| place("first_low") == Some(score + 1));
    let is_kept = |&column: &usize| match &*names[column] {
        "first_low" | "first_high" if of_first.is_some() => false,
        // In the calibration it is the subject.
        "method" if place("situation").is_some() => true,
        name if estimate.is_some() || name.ends_with("_name") => !LEFT_OUT.contains(&name),
        _ => true,
    };
    let is_filled =
        |&column: &usize| rows.is_empty() || rows.iter().any(|row| row[column] != Value::Empty);
    let kept = (0..names.len()).filter(is_kept).filter(is_filled).collect_vec();
    let line = |row: &Vec<Value>| {
        let number = |column: usize| row[column].text().parse::<f64>().ok();
        let unit = unit.or_else(|| unit_in_row(|name| Some(row[place(name)?].text())));
        let value = |&column: &usize| match (&*names[column], &row[column]) {
            (_, Value::Empty) => Value::Empty,
            _ if [estimate, of_first].contains(&Some(column))
                && (unit.is_some() || number(column + 1).is_some()) =>
            {
                let [estimate, low, high] = [0, 1, 2].map(|next| number(column + next));
                unit.unwrap_or(Unit::Plain).round(Bounds { estimate, low, high }).into()
            }
            ("published" | "above" | "below", _)
                if let Some((unit, given)) = unit.zip(number(column)) =>
            {
                unit.exactly(given).into()
            }
            ("opening" | "position", Value::Text(opening)) => labels.opening(opening).into(),
            (name, Value::Text(player)) if PLAYERS.contains(&name) => {
                labels.label(&PlayerName::new(player)).to_string().into()
            }
            (_, Value::Real(real)) => significant(*real).into(),
            (_, other) => other.clone(),
        };
        kept.iter().map(value).collect()
    };
    let columns = kept.iter().map(|&column| &names[column]);
    Table::with_columns(columns, rows.iter().map(line).collect_vec())
}

/// That of the metric that a row names. A table of no known type, such as an excerpt of one of
/// ours, may have only the names of its columns to go by.
fn unit_in_row<'a>(text: impl Fn(&str) -> Option<Cow<'a, str>>) -> Option<Unit> {
    let unit = match text("metric") {
        Some(name) if let Ok(metric) = Metric::from_name(&name) => metric.unit(false),
        Some(name) => unit_of_metric(&name)?,
        None if SIGNS_OF_A_SHARE.iter().any(|name| text(name).is_some()) => Unit::Percent,
        None => return None,
    };
    let is_difference =
        text("is_difference") == Some("true".into()) || text("from_depth").is_some();
    Some(if is_difference && unit == Unit::Percent { Unit::Points } else { unit })
}

/// The digits before the point all stay, and so does the half of a score.
fn significant(number: f64) -> f64 {
    match number.abs() {
        _ if (2.0 * number).fract() == 0.0 => number,
        100.0.. => number.round(),
        _ => format!("{number:.*e}", SIGNIFICANT_DIGITS - 1).parse().unwrap_or(number),
    }
}
