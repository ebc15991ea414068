//! Ratings.

use itertools::{Itertools, chain};

use crate::experiment::results::tables::{CrossRow, RatingRow};
use crate::render::table::{Bounds, Rounded, Table, Unit, Value, row, thousands};

const WIDEST_CROSS_TABLE: usize = 16;

/// The anchor's rating is given, and so has no interval to show.
pub fn elo(row: &RatingRow) -> Rounded {
    let rating = row.rating();
    let is_anchor = rating.low == rating.high;
    Unit::Plain.round(if is_anchor { Bounds::bare(rating.estimate) } else { rating })
}

/// Those of all leagues.
pub fn ratings(rows: &[RatingRow]) -> Table<'static> {
    let skipped = if rows.iter().map(|row| row.league).all_equal() { 2 } else { 0 };
    let line = |row: &RatingRow| {
        row![row.league, &row.variant, &row.engine, elo(row), thousands(row.games)]
            .split_off(skipped)
    };
    let columns = ["league", "variant", "engine", "elo", "games"];
    Table::with_columns(columns.into_iter().skip(skipped), rows.iter().map(line).collect_vec())
}

/// One league's ratings beside its cross table: each engine's score against the numbered others.
pub fn league(rows: &[RatingRow], pairings: &[CrossRow]) -> Table<'static> {
    let opponents = if rows.len() > WIDEST_CROSS_TABLE { &[] } else { rows };
    let line = |(rank, row): (u32, &RatingRow)| {
        let score = |opponent: &RatingRow| {
            let is_theirs = |it: &&CrossRow| {
                it.league == row.league && it.engine == row.engine && it.opponent == opponent.engine
            };
            // Where both `a` and `b` are lists, two engines may meet in two cells.
            let met = pairings.iter().filter(is_theirs);
            let sums = met
                .filter_map(|cell| Some((cell.score? * cell.games as f64, cell.games as f64)))
                .reduce(|a, b| (a.0 + b.0, a.1 + b.1));
            let score = sums.map(|(points, games)| points / games);
            Value::from(Unit::Percent.round(Bounds::bare(score)))
        };
        let own = row![rank, &row.engine, elo(row), thousands(row.games)];
        chain(own, opponents.iter().map(score)).collect()
    };
    let numbers = (1..=opponents.len()).map(|rank| format!("v {rank}"));
    let columns = chain(["#", "engine", "elo", "games"].map(String::from), numbers);
    Table::with_columns(columns, (1..).zip(rows).map(line).collect_vec())
}
