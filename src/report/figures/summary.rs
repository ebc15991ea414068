//! The figures of a run's cells.

use itertools::Itertools;

use super::Figure;
use super::charts::{Axis, Bars, Forest, ForestRow};
use super::labels::{cell_labels, metric_label};
use super::questions::{MOST_ROWS, forest_figure};
use crate::game::Ending;
use crate::input::Named;
use crate::measure::Metric;
use crate::report::{Saved, SavedRow, Table, row};

/// The rows of the metric that a run is about: the first move in self-play, and otherwise the score.
pub fn main_rows(summary: &Saved) -> (&'static str, Vec<&SavedRow>) {
    let is_self_play = summary.rows.iter().all(|row| row.text("a") == row.text("b"));
    let metric = if is_self_play { "first_win_decided" } else { "a_score" };
    (metric, summary.having("metric", metric).collect())
}

pub fn by_cell(summary: &Saved) -> Option<Figure> {
    let (metric, mut rows) = main_rows(summary);
    let mut labels = cell_labels(&rows);
    if let [only] = rows[..] {
        let metrics =
            ["a_score", "a_score_as_first", "a_score_as_second", "first_win_decided", "draw"];
        rows =
            metrics.iter().filter_map(|metric| summary.having("metric", metric).next()).collect();
        let title = std::mem::replace(
            &mut labels,
            rows.iter().map(|row| row.text("metric").into()).collect(),
        );
        return rates(
            format!("{} in {}", title[0], only.text("variant")),
            "Score or share of games",
            &rows,
            labels,
        );
    }
    rates(format!("{}, by cell", metric_label(metric)), metric_label(metric), &rows, labels)
}

fn rates(title: String, axis: &str, rows: &[&SavedRow], labels: Vec<String>) -> Option<Figure> {
    let rows =
        rows.iter().zip(labels).map(|(row, label)| ForestRow::of(label, row, "estimate")).collect();
    let forest = Forest {
        title: title.trim_end_matches(" in ").into(),
        axis: Axis::new(axis, true).guided(0.5),
        rows,
        legend: None,
    };
    forest_figure(
        "estimates",
        "Each estimate with its interval. A ring marks one with no randomness behind it.",
        forest,
    )
}

pub fn endings(summary: &Saved) -> Option<Figure> {
    let cells = summary.having("metric", Metric::Ending(Ending::TwoPieces).name()).collect_vec();
    if cells.is_empty() || cells.len() > MOST_ROWS {
        return None;
    }
    let (mut bars, mut data) = (Vec::new(), Vec::new());
    for (cell, label) in cells.iter().zip(cell_labels(&cells)) {
        let share = |ending: Ending| {
            let is_ending = |row: &&SavedRow| row.text("metric") == Metric::Ending(ending).name();
            let row = summary.having("cell", cell.text("cell")).find(is_ending)?;
            data.push(row![
                &label,
                ending.name(),
                row.number("estimate"),
                row.number("low"),
                row.number("high")
            ]);
            row.number("estimate")
        };
        let shares = Ending::all().map(share).map(Option::unwrap_or_default).collect();
        bars.push((label, shares));
    }
    let parts = Ending::all().map(|ending| ending.to_string()).collect();
    let bars = Bars {
        title: "How the games end".into(),
        axis: Axis::new("Share of games", true),
        parts,
        bars,
    };
    let caption = "The endings stand in the order of the legend. The table beside the figure has their intervals.";
    Some(Figure {
        name: "endings".into(),
        caption: caption.into(),
        svg: bars.svg(),
        data: Table::new("label,ending,estimate,low,high", data),
    })
}
