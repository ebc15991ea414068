//! Ratings on a scale.

use itertools::Itertools;

use crate::base::input::Named;
use crate::experiment::results::Step;
use crate::experiment::results::tables::StandingRow;
use crate::render::table::{Bounds, OneSided, Table, Unit, Value, row, thousands};

/// A rating or a change with its interval, or in words if that is open at one end.
pub fn or_its_bound(bounds: Bounds) -> Value {
    match bounds.one_sided() {
        Some(OneSided::AtLeast(low)) => format!("at least {low}").into(),
        Some(OneSided::AtMost(high)) => format!("at most {high}").into(),
        None => bounds.low.filter(|low| low.is_finite()).map(|_| Unit::Plain.round(bounds)).into(),
    }
}

/// Without the columns that hold nothing. The scale and the games are left out if they are said beside it.
pub fn standings(rows: &[StandingRow], are_said: bool) -> Table<'static> {
    let line = |row: &StandingRow| {
        let (scale, games) = (Some(&row.scale), Some(thousands(row.games)));
        row![
            &row.engine,
            scale.filter(|_| !are_said),
            or_its_bound(row.rating()),
            games.filter(|_| !are_said),
            or_its_bound(row.change()),
            row.step.map(Step::name),
            (row.forfeits > 0).then(|| thousands(row.forfeits)),
            &row.subject,
        ]
    };
    let headings = ["engine", "scale", "rating", "games", "change", "step", "forfeits", "subject"];
    let lines = rows.iter().map(line).collect_vec();
    let is_used = |&column: &usize| lines.iter().any(|line| line[column] != Value::Empty);
    let used = (0..headings.len()).filter(is_used).collect_vec();
    let cut = |line: &Vec<Value>| used.iter().map(|&column| line[column].clone()).collect();
    Table::with_columns(
        used.iter().map(|&column| headings[column]),
        lines.iter().map(cut).collect_vec(),
    )
}
