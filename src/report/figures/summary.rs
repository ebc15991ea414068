//! The figures of a run's cells.

use itertools::Itertools;

use super::Figure;
use super::charts::{Axis, Bars, Forest, ForestRow, Lines, Panel, Series};
use super::labels::{cell_labels, label, metric_label, setting, traits, varying};
use super::questions::{MOST_ROWS, forest_figure};
use crate::game::{Ending, Point, Symmetry, Variant};
use crate::input::Named;
use crate::measure::Metric;
use crate::report::drawing::coloured_board;
use crate::report::{Saved, SavedRow, Table, row};

/// The engine settings that say how hard it thinks, and whether they grow by factors.
const EFFORTS: [(&str, bool); 4] =
    [("depth", false), ("nodes", true), ("playouts", true), ("ms", true)];
const MOST_PANELS: usize = 12;
const MOST_SERIES: usize = 11;

/// The rows of the metric that a run is about: the first move in self-play, and otherwise the score.
fn main_rows(summary: &Saved) -> (&'static str, Vec<&SavedRow>) {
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

/// The main metric against depth, or whichever effort varies.
pub fn by_effort(summary: &Saved) -> Option<Figure> {
    let (metric, rows) = main_rows(summary);
    let values = |key: &str| {
        rows.iter().filter_map(|row| setting(row, "a", key)).map(f64::to_bits).unique().count()
    };
    let (key, is_logarithmic) = EFFORTS.into_iter().find(|(key, _)| values(key) > 2)?;
    let x = |row: &SavedRow| setting(row, "a", key);
    let axes = [
        Axis { is_logarithmic, ..Axis::new(key, false) },
        Axis::new(metric_label(metric), true).guided(0.5),
    ];
    let title = format!("{}, by {key}", metric_label(metric));
    let caption = "Bands are the intervals. A ring marks a cell with no randomness, which is one game played over and over.";
    lines(&format!("by-{key}"), title, caption, axes, &rows, key, |row| {
        x(row).zip(row.number("estimate"))
    })
}

pub fn branching(table: &Saved) -> Option<Figure> {
    // Late turns that few games reach would only be noise.
    let rows = table
        .rows
        .iter()
        .filter(|row| row.number("total") >= Some(30.0) && row.number("turn") <= Some(80.0));
    let axes = [Axis::new("turn", false), Axis::new("Legal turns", false)];
    let caption =
        "The mean number of legal turns, as far as turn 80 or the last that 30 games reach.";
    let point = |row: &SavedRow| row.number("turn").zip(row.number("estimate"));
    lines(
        "branching",
        "Branching factor by turn".into(),
        caption,
        axes,
        &rows.collect_vec(),
        "",
        point,
    )
}

pub fn sprt_path(table: &Saved) -> Option<Figure> {
    let guides =
        ["lower", "upper"].iter().filter_map(|bound| table.rows.first()?.number(bound)).collect();
    let axes =
        [Axis::new("games", false), Axis { guides, ..Axis::new("Log-likelihood ratio", false) }];
    let caption = "The test accepts the upper Elo bound at the upper dashed line, and the lower one at the lower.";
    let point = |row: &SavedRow| row.number("games").zip(row.number("llr"));
    lines(
        "sprt",
        "The path of the sequential test".into(),
        caption,
        axes,
        &table.rows.iter().collect_vec(),
        "",
        point,
    )
}

/// The last trait in which cells differ makes the lines, and the others make the panels.
fn lines(
    name: &str,
    title: String,
    caption: &str,
    [x, mut y]: [Axis; 2],
    rows: &[&SavedRow],
    without: &str,
    point: impl Fn(&SavedRow) -> Option<(f64, f64)>,
) -> Option<Figure> {
    let rows = rows.iter().filter_map(|row| Some((*row, point(row)?))).collect_vec();
    let cells = rows.iter().map(|(row, _)| traits(row, without)).collect_vec();
    let varying = varying(&cells);
    // Too many lines in one panel would hide each other.
    let is_crowded = varying.len() == 1 && cells.iter().unique().count() > 6;
    let (of_panel, of_series) =
        varying.split_at(varying.len().saturating_sub(usize::from(!is_crowded)));
    let (mut panels, mut is_cut) = (Vec::<Panel>::new(), false);
    for ((row, (x, y)), cell) in rows.iter().zip(&cells) {
        let (title, name) = (label(cell, of_panel), label(cell, of_series));
        let panel = find_or_add(
            &mut panels,
            MOST_PANELS,
            |p| p.title == title,
            || Panel { title: title.clone(), series: Vec::new() },
        );
        let new = || Series { name: name.clone(), points: Vec::new() };
        match panel
            .and_then(|panel| find_or_add(&mut panel.series, MOST_SERIES, |s| s.name == name, new))
        {
            Some(series) => series.points.push((*x, *y, row.interval("low", "high"))),
            None => is_cut = true,
        }
    }
    let mut data = Vec::new();
    for Panel { title, series } in &mut panels {
        for Series { name, points } in series {
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let ends = |band: &Option<crate::stats::Interval>| {
                band.map(|band| (band.low, band.high)).unzip()
            };
            data.extend(
                points
                    .iter()
                    .map(|(x, y, band)| row![&*title, &*name, *x, *y, ends(band).0, ends(band).1]),
            );
        }
    }
    if panels.len() > 1 {
        y.label = y.label.replace(" among decided games", " (decided)");
    }
    let caption = caption.to_owned() + if is_cut { " Only the first cells are drawn." } else { "" };
    let data = Table::new(&format!("panel,series,{},estimate,low,high", x.label), data);
    (!panels.is_empty()).then(|| Figure {
        name: name.into(),
        caption,
        svg: Lines { title, x, y, panels }.svg(),
        data,
    })
}

fn find_or_add<T>(
    items: &mut Vec<T>,
    most: usize,
    is_it: impl Fn(&T) -> bool,
    new: impl FnOnce() -> T,
) -> Option<&mut T> {
    if items.len() < most && !items.iter().any(&is_it) {
        items.push(new());
    }
    items.iter_mut().find(|item| is_it(item))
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

/// Where the openings are single first moves: a board for each setting, coloured by their value.
pub fn first_moves(summary: &Saved) -> Vec<Figure> {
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
        let points = crate::game::points_of(board.points)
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
