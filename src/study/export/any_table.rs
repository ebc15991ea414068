//! Rounding a table that has no digest of its own, by the names of its columns.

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
const SIGNIFICANT_DIGITS: usize = 3;

/// Each estimate is joined with its interval, and any other fraction keeps three digits.
pub fn rounded(table: Table, labels: &Labels) -> Table<'static> {
    let (names, rows) = (table.columns, table.rows.collect_vec());
    let place = |name: &str| names.iter().position(|it| it == name);
    // The ends of an interval follow their estimate.
    let estimate = place("low")
        .filter(|&low| place("high") == Some(low + 1))
        .and_then(|low| low.checked_sub(1));
    let is_kept = |&column: &usize| match &*names[column] {
        // In the calibration it is the subject.
        "method" if place("situation").is_some() => true,
        name if estimate.is_some() || name.ends_with("_name") => !LEFT_OUT.contains(&name),
        _ => true,
    };
    let is_filled =
        |&column: &usize| rows.is_empty() || rows.iter().any(|row| row[column] != Value::Empty);
    let kept = (0..names.len()).filter(is_kept).filter(is_filled).collect_vec();
    let line = |row: &Vec<Value>| {
        let text = |name: &str| place(name).map(|column| row[column].text());
        let number = |column: usize| row[column].text().parse::<f64>().ok();
        let is_difference =
            text("is_difference").is_some_and(|it| it == "true") || place("from_depth").is_some();
        let unit = match text("metric") {
            Some(name) => Metric::from_name(&name)
                .map(|it| it.unit(false))
                .ok()
                .or_else(|| unit_of_metric(&name)),
            None => {
                ["score", "a_score", "situation"].into_iter().find_map(place).map(|_| Unit::Percent)
            }
        };
        let unit = unit
            .map(|unit| if is_difference && unit == Unit::Percent { Unit::Points } else { unit });
        let value = |&column: &usize| match (&*names[column], &row[column]) {
            (_, Value::Empty) => Value::Empty,
            _ if estimate == Some(column) && (unit.is_some() || number(column + 1).is_some()) => {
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
    Table::with_columns(
        kept.iter().map(|&column| names[column].clone()),
        rows.iter().map(line).collect_vec(),
    )
}

/// The digits before the point all stay, and so does the half of a score.
fn significant(number: f64) -> f64 {
    match number.abs() {
        _ if (2.0 * number).fract() == 0.0 => number,
        100.0.. => number.round(),
        _ => format!("{number:.*e}", SIGNIFICANT_DIGITS - 1).parse().unwrap_or(number),
    }
}
