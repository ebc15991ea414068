//! The board, coloured by the value of each first move.

use itertools::Itertools;

use super::labels::{label, traits};
use super::{Figure, MOST_PANELS};
use crate::game::{Point, Symmetry, Variant, points_of};
use crate::report::drawing::coloured_board;
use crate::report::{Saved, SavedRow, Table, row};

/// Where the openings are single first moves: a board for each setting, coloured by their value.
pub fn boards(summary: &Saved) -> Vec<Figure> {
    let moves = summary
        .having("metric", "first_score")
        .filter_map(|row| Some((row, row.text("opening").parse::<Point>().ok()?)));
    let moves = moves.collect_vec();
    let setting =
        |row: &SavedRow| label(&traits(row, ""), &[0, 1, 2]).replace(", 0 opening turns", "");
    let board = |(number, name): (usize, String)| {
        let measured = moves.iter().filter(|(row, _)| setting(row) == name).collect_vec();
        let variant: Variant = measured.get(1)?.0.text("variant").parse().ok()?;
        let board = variant.rules.board;
        // A point that was not played takes the value of its nearest image that was.
        let source = |point: Point| {
            let images = Symmetry::all(&board).map(|symmetry| symmetry.points(point.bit()));
            images
                .filter_map(|image| measured.iter().find(|(_, played)| played.bit() == image))
                .next()
        };
        let points = points_of(board.points)
            .filter_map(|point| Some((point, source(point)?.0)))
            .collect_vec();
        let values = points
            .iter()
            .filter_map(|(point, row)| Some((*point, row.number("estimate")?)))
            .collect_vec();
        let data = points.iter().map(|(point, row)| {
            row![
                &name,
                point.name(),
                row.text("opening"),
                row.number("estimate"),
                row.number("low"),
                row.number("high")
            ]
        });
        Some(Figure {
            name: format!("first-move-{}", number + 1),
            caption: "The first player's score after opening on each point. Points that are alike by symmetry share one measurement.".into(),
            svg: coloured_board(&board, &format!("First's score by first move: {name}"), &values),
            data: Table::new("setting,point,played_as,estimate,low,high", data.collect_vec()),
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
