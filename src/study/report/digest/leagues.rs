//! Ratings and cross tables.

use itertools::{Itertools, chain};

use crate::engine::PlayerName;
use crate::experiment::results::doubt_among;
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
            let score = pairings.iter().find(is_theirs).and_then(|pairing| pairing.score);
            Value::from(Unit::Percent.round(Bounds::bare(score)))
        };
        let own = row![rank, &row.engine, elo(row), thousands(row.games)];
        chain(own, opponents.iter().map(score)).collect()
    };
    let numbers = (1..=opponents.len()).map(|rank| format!("v {rank}"));
    let columns = chain(["#", "engine", "elo", "games"].map(String::from), numbers);
    Table::with_columns(columns, (1..).zip(rows).map(line).collect_vec())
}

pub fn doubt_of_ratings(rows: &[RatingRow]) -> Option<String> {
    doubt_among(rows.iter().map(|row| (&row.engine, row.rough == Some(true))))
}

/// A row for each engine of each league, with its score against each opponent in a column.
pub fn cross_table(rows: &[CrossRow]) -> Table<'static> {
    let opponents = rows.iter().map(|row| &row.engine).unique_by(|name| &***name).collect_vec();
    let setting = |row: &CrossRow| row![&row.variant, &row.opening, row.opening_turns];
    let keys = ["variant", "opening", "opening_turns"];
    let varies = |&key: &usize| !rows.iter().map(|row| setting(row).swap_remove(key)).all_equal();
    let shown = (0..keys.len()).filter(varies).collect_vec();
    let scores =
        rows.iter().map(|row| ((row.league, &*row.engine, &*row.opponent), row)).into_group_map();
    let line = |row: &CrossRow| {
        let score = |opponent: &&PlayerName| {
            let met = scores.get(&(row.league, &*row.engine, &***opponent));
            // A folder of format 1 has a row for each way round.
            let ways = met.into_iter().flatten().map(|it| Unit::Percent.round(it.bounds())).dedup();
            ways.exactly_one().map_or_else(|mut ways| ways.join(" and ").into(), Value::from)
        };
        let setting = shown.iter().map(|&key| setting(row).swap_remove(key));
        chain!(setting, row![&row.engine], opponents.iter().map(score)).collect()
    };
    let engines = rows.iter().unique_by(|row| (row.league, &*row.engine));
    let headings = shown.iter().map(|&key| keys[key]).chain(["engine"]);
    let columns = chain(headings, opponents.iter().map(|name| &***name));
    Table::with_columns(columns, engines.map(line).collect_vec())
}
