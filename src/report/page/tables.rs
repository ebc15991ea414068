//! Saved tables, cut down and rounded for the page.

use itertools::Itertools;
use maud::{Markup, html};

use crate::input::Named;
use crate::measure::Metric;
use crate::report::readable::{percent, thousands, with_interval};
use crate::report::{Saved, SavedRow};

const MOST_ROWS: usize = 120;
const SUMMARY_METRICS: [&str; 8] = [
    "a_score",
    "elo",
    "first_win_decided",
    "draw",
    "full_board",
    "turns",
    "first_mill_turn",
    "first_shooter_win",
];

pub struct Excerpt {
    pub title: String,
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Excerpt {
    /// A table with each `estimate`, `score` or `elo` joined to its interval, and without the
    /// columns that are empty or `hidden`.
    pub fn of(title: &str, saved: &Saved, hidden: &[&str]) -> Option<Self> {
        let is_shown = |column: &&String| {
            let is_end = ["low", "high", "predicted_high"].contains(&column.as_str());
            !is_end
                && !hidden.contains(&column.as_str())
                && saved.rows.iter().any(|row| !row.text(column).is_empty())
        };
        let columns = saved.columns().iter().filter(is_shown).collect_vec();
        let rows =
            saved.rows.iter().map(|row| columns.iter().map(|column| cell(row, column)).collect());
        let heading = |column: &&String| column.trim_end_matches("_low").replace('_', " ");
        Self::new(title, columns.iter().map(heading).collect(), rows.collect())
    }

    /// With the verdict beside the name, where a phone shows it.
    pub fn of_claims(claims: &Saved) -> Option<Self> {
        let row = |row: &SavedRow| {
            let bound = ["above", "below"].into_iter().find(|side| !row.text(side).is_empty());
            let claimed = match (bound, cell(row, "published_n")) {
                (Some(side), _) => format!("{side} {}", cell(row, side)),
                (None, size) if size.is_empty() => cell(row, "published"),
                (None, size) => format!("{} of {size}", cell(row, "published")),
            };
            let columns = ["claim", "verdict", "estimate", "predicted_low", "text"];
            let mut values = columns.map(|column| cell(row, column)).to_vec();
            values.insert(3, claimed);
            values
        };
        let columns = ["claim", "verdict", "measured", "claimed", "predicted", "text"];
        Self::new(
            "Claims",
            columns.map(str::to_owned).into(),
            claims.rows.iter().map(row).collect(),
        )
    }

    /// A row for each cell, with its main metrics side by side.
    pub fn of_summary(summary: &Saved) -> Option<Self> {
        let is_self_play = summary.rows.iter().all(|row| row.text("a") == row.text("b"));
        let has = |column: &&str| summary.rows.iter().any(|row| !row.text(column).is_empty());
        let names = ["variant", "a", "b", "opening_turns", "opening", "games", "distinct_games"];
        let names = names
            .into_iter()
            .filter(has)
            .filter(|name| !(is_self_play && *name == "b"))
            .collect_vec();
        let metrics = &SUMMARY_METRICS[if is_self_play { 2 } else { 0 }..];
        let cells =
            summary.rows.chunk_by(|a, b| a.text("cell") == b.text("cell")).take(MOST_ROWS + 1);
        let rows = cells.map(|rows| {
            let metric = |name: &&str| rows.iter().find(|row| row.text("metric") == *name);
            let estimates = metrics
                .iter()
                .map(|name| metric(name).map(|row| cell(row, "estimate")).unwrap_or_default());
            names.iter().map(|name| cell(&rows[0], name)).chain(estimates).collect()
        });
        let columns = names.iter().chain(metrics).map(|name| name.replace('_', " "));
        Self::new("Cells", columns.collect(), rows.collect())
    }

    fn new(title: &str, columns: Vec<String>, rows: Vec<Vec<String>>) -> Option<Self> {
        (!rows.is_empty()).then(|| Self { title: title.into(), columns, rows })
    }

    pub(super) fn html(&self) -> Markup {
        html! {
            div.wide { table aria-label=(self.title) {
                thead { tr { @for column in &self.columns { th { (column) } } } }
                tbody { @for row in self.rows.iter().take(MOST_ROWS) {
                    tr { @for value in row {
                        td.prose[value.len() > 45].differs[value == "differs"]
                            .consistent[value == "consistent"] { (value) }
                    } }
                } }
            } }
            @if self.rows.len() > MOST_ROWS { p { "The CSV file has more rows than these." } }
        }
    }
}

fn cell(row: &SavedRow, column: &str) -> String {
    let is_share = match row.text("metric") {
        "" => column != "elo",
        metric => Metric::from_name(metric).ok().is_none_or(Metric::is_share),
    };
    match (column, row.number(column)) {
        ("estimate" | "score" | "elo", value @ Some(_)) => {
            with_interval(value, row.interval("low", "high"), is_share)
        }
        ("predicted_low", Some(low)) => {
            format!("{} to {}", percent(low), percent(row.number("predicted_high").unwrap_or(low)))
        }
        ("published" | "above" | "below", Some(share)) if is_share => percent(share),
        ("least" | "median" | "greatest" | "share_consistent", value @ Some(_)) => {
            with_interval(value, None, true)
        }
        ("games" | "total" | "distinct_games" | "published_n", Some(count)) => {
            thousands(count as u64)
        }
        _ => row.text(column).to_owned(),
    }
}
