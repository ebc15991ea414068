//! Claims and contrasts.

use itertools::Itertools;

use crate::base::input::Named;
use crate::experiment::definition::{STANDARD, STANDARD_TURNS};
use crate::experiment::results::doubt_among;
use crate::experiment::results::tables::{ClaimRow, ContrastRow};
use crate::render::table::{Bounds, Table, Unit, Value, counted, listed, row, thousands};
use crate::stats::Method;

const ROUGH: &str = " We have too few games or openings to trust our interval.";

pub fn claims(rows: &[ClaimRow]) -> Table<'static> {
    let line = |row: &ClaimRow| {
        let unit = row.unit();
        let of = row.published_n.map(|size| format!(" of {}", thousands(size))).unwrap_or_default();
        let assumed = if row.published_n_assumed == Some(true) { "*" } else { "" };
        let published =
            (row.published.map(|value| format!("{}{of}{assumed}", unit.exactly(value))))
                .or(row.above.map(|bound| format!("above {}", unit.exactly(bound))))
                .or(row.below.map(|bound| format!("below {}", unit.exactly(bound))));
        let end = |end| Unit::Percent.round(Bounds::bare(end));
        let predicted =
            row.predicted().map(|range| format!("{} to {}", end(range.low), end(range.high)));
        let measured: Value = match row.method {
            Method::Exact => row.bounds.estimate.map(|count| format!("{count}, exactly")).into(),
            _ => unit.round(row.bounds).into(),
        };
        let games = row.games.or(row.total).map(thousands);
        row![&row.claim, published, measured, games, predicted, row.verdict.name()]
    };
    let columns = ["claim", "published", "measured", "games", "predicted", "verdict"];
    Table::with_columns(columns, rows.iter().map(line).collect_vec())
}

pub fn assumed_size_note<'a>(mut rows: impl Iterator<Item = &'a ClaimRow>) -> Option<String> {
    rows.any(|row| row.published_n_assumed == Some(true)).then(|| {
        "A * marks a published size that is assumed, because the source gives none.".into()
    })
}

/// Where a verdict comes from, and why it is what it is.
pub fn trace(row: &ClaimRow) -> String {
    if row.engines.0.is_empty() {
        return row.reason.clone();
    }
    let engines = match &row.engines.0[..] {
        [only] => format!("{only} against itself"),
        [a, b] if row.cells.0.len() == 1 => format!("{a} against {b}"),
        many => listed(many),
    };
    let turns = match &row.opening_turns.0[..] {
        [] | [0] => "the empty board".into(),
        [1] => "1 random opening turn".into(),
        many => format!("{} random opening turns", listed(many)),
    };
    let openings = match (&*row.openings, &row.opening_turns.0[..]) {
        (STANDARD, [STANDARD_TURNS]) => "the standard openings".into(),
        ("", _) => turns,
        (fixed, [] | [0]) => format!("the openings {fixed}"),
        (fixed, _) => format!("the openings {fixed} and then {turns}"),
    };
    let size = row.consistent_up_to_n.map(|largest| match largest {
        0 => " (*) That size is assumed, and at no size would the figure be consistent.".to_owned(),
        _ => format!(
            " (*) That size is assumed. The figure would be consistent for a study of up to {}.",
            counted(largest, "game")
        ),
    });
    let (variants, reason) = (listed(&row.variants.0), &row.reason);
    let rough = if row.rough == Some(true) { ROUGH } else { "" };
    format!(
        "The experiment {} plays {engines} in {variants}, from {openings}. {reason}{rough}{}",
        row.experiment,
        size.unwrap_or_default()
    )
}

pub fn contrasts(rows: &[ContrastRow]) -> Table<'static> {
    let line =
        |row: &ContrastRow| row![&row.contrast, row.metric.name(), row.unit().round(row.bounds)];
    Table::with_columns(["contrast", "metric", "estimate"], rows.iter().map(line).collect_vec())
}

pub fn doubt_of_contrasts<'a>(rows: impl Iterator<Item = &'a ContrastRow>) -> Option<String> {
    doubt_among(rows.map(|row| (format!("“{}”", row.contrast), row.rough == Some(true))))
}
