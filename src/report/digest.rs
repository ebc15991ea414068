//! A run's tables, cut down and rounded for people.

use itertools::{Itertools, chain};

use super::numbers::{percent, thousands, with_interval};
use crate::input::Named;
use crate::measure::Metric;
use crate::results::tables::{ClaimRow, ContrastRow, CrossRow, RatingRow, SummaryRow};
use crate::table::{Bounds, Table, Value, row};

/// A row for each cell, with its main metrics side by side.
pub fn summary(rows: &[SummaryRow]) -> Table<'static> {
    let metrics =
        [Metric::AScore, Metric::Elo, Metric::FirstWinDecided, Metric::Draw, Metric::Turns];
    let line = |rows: &[SummaryRow]| {
        let SummaryRow { cell, games, distinct_games, .. } = &rows[0];
        let estimates = metrics.map(|metric| {
            let row = rows.iter().find(|row| row.metric == metric);
            Value::from(row.map(|row| with_interval(row.bounds, metric.is_share())))
        });
        let names = row![&cell.variant, &cell.a, &cell.b, cell.opening_turns, &cell.opening];
        chain!(names, row![thousands(*games), distinct_games.map(thousands)], estimates).collect()
    };
    let columns = ["variant", "a", "b", "opening_turns", "opening", "games", "distinct"];
    let lines = rows.chunk_by(|a, b| a.cell.cell == b.cell.cell).map(line).collect_vec();
    Table::with_columns(chain(columns, metrics.map(Metric::name)), lines)
}

pub fn claims(rows: &[ClaimRow]) -> Table<'static> {
    let line = |row: &ClaimRow| {
        let number = |value: f64| if row.is_share() { percent(value) } else { value.to_string() };
        let of = row.published_n.map(|size| format!(" of {}", thousands(size))).unwrap_or_default();
        let published = (row.published.map(|value| number(value) + &of))
            .or(row.above.map(|bound| format!("above {}", number(bound))))
            .or(row.below.map(|bound| format!("below {}", number(bound))));
        let predicted = row
            .predicted()
            .map(|range| format!("{} to {}", percent(range.low), percent(range.high)));
        let measured = with_interval(row.bounds, row.is_share());
        row![
            &row.claim,
            published,
            measured,
            row.total.map(thousands),
            predicted,
            row.verdict.name()
        ]
    };
    let columns = ["claim", "published", "measured", "games", "predicted", "verdict"];
    Table::with_columns(columns, rows.iter().map(line).collect_vec())
}

pub fn contrasts(rows: &[ContrastRow]) -> Table<'static> {
    let line = |row: &ContrastRow| {
        row![&row.contrast, row.metric.name(), with_interval(row.bounds, row.metric.is_share())]
    };
    Table::with_columns(["contrast", "metric", "estimate"], rows.iter().map(line).collect_vec())
}

pub fn ratings(rows: &[RatingRow]) -> Table<'static> {
    let line = |row: &RatingRow| {
        let [rating, first_move] =
            [row.rating(), row.first_move()].map(|elo| with_interval(elo, false));
        row![&row.variant, &row.engine, rating, thousands(row.games), first_move]
    };
    Table::with_columns(
        ["variant", "engine", "elo", "games", "first_move_elo"],
        rows.iter().map(line).collect_vec(),
    )
}

pub fn cross_table(rows: &[CrossRow]) -> Table<'static> {
    let line = |row: &CrossRow| {
        row![
            row.league,
            &row.engine,
            &row.opponent,
            with_interval(Bounds::new(row.score, None), true)
        ]
    };
    Table::with_columns(
        ["league", "engine", "opponent", "score"],
        rows.iter().map(line).collect_vec(),
    )
}
