//! The board, coloured by the value of each first move.

use itertools::Itertools;
use serde::Serialize;

use super::figure::{Figure, MOST_PANELS};
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::SummaryRow;
use crate::game::{Point, Symmetry, Turn};
use crate::render::charts::Network;
use crate::render::table::{Bounds, Table};
use crate::study::report::labels::{label, traits};
use crate::study::report::view::RunView;

#[derive(Default, Serialize)]
struct PointRow {
    setting: String,
    point: &'static str,
    played_as: String,
    bounds: Bounds,
}

/// Where the openings are single first moves, there is a board for each setting.
pub fn boards(view: &RunView) -> Vec<Figure> {
    let rows = view.rows_of(Metric::FirstScore).into_iter();
    let moves =
        rows.filter_map(|row| Some((row, row.cell.opening().parse::<Point>().ok()?))).collect_vec();
    let setting = |row: &SummaryRow| {
        let shown: &[usize] = if row.cell.opening_turns == Some(0) { &[0, 1] } else { &[0, 1, 2] };
        label(&traits(&row.cell), shown)
    };
    let board = |(number, name): (usize, String)| {
        let measured = moves.iter().filter(|(row, _)| setting(row) == name).collect_vec();
        let board = measured.get(1)?.0.cell.variant.meaning()?.rules.board;
        // A point that was not played takes the value of its nearest image that was.
        let source = |point: Point| {
            let mut images =
                Symmetry::all(&board).map(|symmetry| symmetry.turn(Turn::place(point)).to());
            images.find_map(|image| measured.iter().find(|(_, played)| *played == image))
        };
        let points = board.edges().flatten().sorted_by_key(|point| point.index()).dedup();
        let points = points.filter_map(|point| Some((point, source(point)?.0))).collect_vec();
        let data = points.iter().map(|(point, row)| PointRow {
            setting: name.clone(),
            point: point.name(),
            played_as: row.cell.opening(),
            bounds: row.bounds,
        });
        let chart = Network {
            measure: "score",
            edges: board.edges().map(|ends| ends.map(Point::coordinates)).collect(),
            shares: points
                .iter()
                .filter_map(|(point, row)| Some((point.coordinates(), row.bounds.estimate?)))
                .collect(),
        };
        Some(Figure {
            name: format!("first-move-{}", number + 1),
            title: format!("First player's score by first move: {name}"),
            caption: "Points that are alike by symmetry share one measurement. The figure's data has the intervals.".into(),
            doubt: None,
            chart: Box::new(chart),
            data: Table::of(data.collect_vec()),
        })
    };
    let settings = moves.iter().map(|(row, _)| setting(row)).unique().take(MOST_PANELS);
    settings.enumerate().filter_map(board).collect()
}
