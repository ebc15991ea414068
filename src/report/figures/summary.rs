//! The figures of a run's cells.

use serde::Serialize;

use super::figure::Figure;
use super::labels::{cell_labels, metric_label};
use super::questions::{MOST_ROWS, forest_figure};
use crate::game::{Ending, Side};
use crate::input::Named;
use crate::measure::Metric;
use crate::report::charts::{Bars, ChartAxis, Forest, ForestRow};
use crate::results::tables::SummaryRow;
use crate::table::{Bounds, Table};

#[derive(Default, Serialize)]
struct EndingRow {
    label: String,
    ending: &'static str,
    bounds: Bounds,
}

fn rows_of(summary: &[SummaryRow], metric: Metric) -> Vec<&SummaryRow> {
    summary.iter().filter(|row| row.metric == metric).collect()
}

/// The rows of the metric that a run is about: the first move in self-play, and otherwise the score.
pub fn main_rows(summary: &[SummaryRow]) -> (Metric, Vec<&SummaryRow>) {
    let is_self_play = summary.iter().all(|row| row.cell.a == row.cell.b);
    let metric = if is_self_play { Metric::FirstWinDecided } else { Metric::AScore };
    (metric, rows_of(summary, metric))
}

pub fn by_cell(summary: &[SummaryRow]) -> Option<Figure> {
    let (metric, mut rows) = main_rows(summary);
    let mut labels = cell_labels(&rows);
    if let [only] = rows[..] {
        let metrics = [
            Metric::AScore,
            Metric::AScoreAs(Side::First),
            Metric::AScoreAs(Side::Second),
            Metric::FirstWinDecided,
            Metric::Draw,
        ];
        rows = metrics.iter().flat_map(|&metric| rows_of(summary, metric)).collect();
        let title = std::mem::replace(
            &mut labels,
            rows.iter().map(|row| row.metric.name().into()).collect(),
        );
        return rates(
            format!("{} in {}", title[0], only.cell.variant),
            "Score or share of games",
            &rows,
            labels,
        );
    }
    rates(format!("{}, by cell", metric_label(metric)), metric_label(metric), &rows, labels)
}

fn rates(title: String, axis: &str, rows: &[&SummaryRow], labels: Vec<String>) -> Option<Figure> {
    let rows =
        rows.iter().zip(labels).map(|(row, label)| ForestRow::of(label, row.bounds)).collect();
    let forest = Forest {
        title: title.trim_end_matches(" in ").into(),
        axis: ChartAxis::new(axis, true).guided(0.5),
        rows,
        legend: None,
    };
    forest_figure(
        "estimates",
        "Each estimate with its interval. A ring marks one with no randomness behind it.",
        forest,
    )
}

pub fn endings(summary: &[SummaryRow]) -> Option<Figure> {
    let cells = rows_of(summary, Metric::Ending(Ending::TwoPieces));
    if cells.is_empty() || cells.len() > MOST_ROWS {
        return None;
    }
    let (mut bars, mut data) = (Vec::new(), Vec::new());
    for (cell, label) in cells.iter().zip(cell_labels(&cells)) {
        let share = |ending: Ending| {
            let is_ending = |row: &&SummaryRow| {
                row.cell.cell == cell.cell.cell && row.metric == Metric::Ending(ending)
            };
            let bounds = summary.iter().find(is_ending)?.bounds;
            data.push(EndingRow { label: label.clone(), ending: ending.name(), bounds });
            bounds.estimate
        };
        let shares = Ending::all().map(share).map(Option::unwrap_or_default).collect();
        bars.push((label, shares));
    }
    let parts = Ending::all().map(|ending| ending.to_string()).collect();
    let bars = Bars {
        title: "How the games end".into(),
        axis: ChartAxis::new("Share of games", true),
        parts,
        bars,
    };
    let caption = "The endings stand in the order of the legend. The table beside the figure has their intervals.";
    Some(Figure {
        name: "endings".into(),
        caption: caption.into(),
        svg: bars.svg(),
        data: Table::of(data),
    })
}
