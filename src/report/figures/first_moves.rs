//! The board, coloured by the value of each first move.

use itertools::Itertools;
use serde::Serialize;

use super::figure::{Figure, MOST_PANELS};
use super::labels::{label, traits};
use crate::drawing::coloured_board;
use crate::game::{Point, PointSet, Symmetry};
use crate::measure::Metric;
use crate::results::tables::SummaryRow;
use crate::table::{Bounds, Table};

#[derive(Default, Serialize)]
struct PointRow {
    setting: String,
    point: &'static str,
    played_as: String,
    bounds: Bounds,
}

/// Where the openings are single first moves: a board for each setting, coloured by their value.
pub fn boards(summary: &[SummaryRow]) -> Vec<Figure> {
    let moves = summary
        .iter()
        .filter(|row| row.metric == Metric::FirstScore)
        .filter_map(|row| Some((row, row.cell.opening.parse::<Point>().ok()?)));
    let moves = moves.collect_vec();
    let setting = |row: &SummaryRow| {
        label(&traits(&row.cell, None), &[0, 1, 2]).replace(", 0 opening turns", "")
    };
    let board = |(number, name): (usize, String)| {
        let measured = moves.iter().filter(|(row, _)| setting(row) == name).collect_vec();
        let board = measured.get(1)?.0.cell.variant.meaning()?.rules.board;
        // A point that was not played takes the value of its nearest image that was.
        let source = |point: Point| {
            let images = Symmetry::all(&board).map(|symmetry| symmetry.points(PointSet::of(point)));
            images
                .filter_map(|image| measured.iter().find(|(_, played)| image.contains(*played)))
                .next()
        };
        let points =
            board.points.iter().filter_map(|point| Some((point, source(point)?.0))).collect_vec();
        let values = points
            .iter()
            .filter_map(|(point, row)| Some((*point, row.bounds.estimate?)))
            .collect_vec();
        let data = points.iter().map(|(point, row)| PointRow {
            setting: name.clone(),
            point: point.name(),
            played_as: row.cell.opening.clone(),
            bounds: row.bounds,
        });
        Some(Figure {
            name: format!("first-move-{}", number + 1),
            caption: "The first player's score after opening on each point. Points that are alike by symmetry share one measurement.".into(),
            svg: coloured_board(&board, &format!("First's score by first move: {name}"), &values),
            data: Table::of( data.collect_vec()),
        })
    };
    moves
        .iter()
        .map(|(row, _)| setting(row))
        .unique()
        .take(MOST_PANELS)
        .enumerate()
        .filter_map(board)
        .collect()
}
