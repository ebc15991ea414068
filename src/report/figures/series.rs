//! The figures of lines: by depth or other effort, by turn, and by game.

use itertools::Itertools;
use serde::Serialize;

use super::figure::{Figure, MOST_PANELS};
use super::labels::{TRAITS, label, metric_label, traits, varying};
use super::summary::main_rows;
use crate::engine::Effort;
use crate::input::Named;
use crate::report::charts::{ChartAxis, Lines, Panel, Series};
use crate::results::tables::{BranchingRow, SprtRow, SummaryRow};
use crate::table::{Bounds, NamedColumns, Table};

const MOST_SERIES: usize = 11;

/// One point of a line.
pub struct Dot {
    /// What tells its line from the others.
    pub traits: [String; TRAITS],
    pub x: f64,
    pub y: Bounds,
}

#[derive(Default, Serialize)]
struct DotRow {
    panel: String,
    series: String,
    /// One column, named for the axis.
    x: NamedColumns,
    y: Bounds,
}

/// The main metric against depth, or whichever effort varies.
pub fn by_effort(summary: &[SummaryRow]) -> Option<Figure> {
    let (metric, rows) = main_rows(summary);
    let values = |effort| rows.iter().filter_map(|row| row.cell.a.effort(effort)).unique().count();
    let effort = Effort::all().find(|&effort| values(effort) > 2)?;
    let (key, is_logarithmic) = (effort.name(), effort.grows_by_factors());
    let dot = |row: &&SummaryRow| {
        Some(Dot {
            traits: traits(&row.cell, Some(effort)),
            x: row.cell.a.effort(effort)? as f64,
            y: row.bounds,
        })
    };
    let axes = [
        ChartAxis { is_logarithmic, ..ChartAxis::new(key, false) },
        ChartAxis::new(metric_label(metric), true).guided(0.5),
    ];
    let title = format!("{}, by {key}", metric_label(metric));
    let caption = "Bands are the intervals. A ring marks a cell with no randomness, which is one game played over and over.";
    lines(&format!("by-{key}"), title, caption, axes, &rows.iter().filter_map(dot).collect_vec())
}

pub fn branching(rows: &[BranchingRow]) -> Option<Figure> {
    // Late turns that few games reach would only be noise.
    let rows = rows.iter().filter(|row| row.total >= 30 && row.turn <= 80);
    let dots =
        rows.map(|row| Dot { traits: traits(&row.cell, None), x: row.turn.into(), y: row.bounds });
    let axes = [ChartAxis::new("turn", false), ChartAxis::new("Legal turns", false)];
    let caption =
        "The mean number of legal turns, as far as turn 80 or the last that 30 games reach.";
    lines("branching", "Branching factor by turn".into(), caption, axes, &dots.collect_vec())
}

pub fn sprt_path(rows: &[SprtRow]) -> Option<Figure> {
    let guides = rows.first().map(|row| vec![row.lower, row.upper])?;
    let axes = [
        ChartAxis::new("games", false),
        ChartAxis { guides, ..ChartAxis::new("Log-likelihood ratio", false) },
    ];
    let caption = "The test accepts the upper Elo bound at the upper dashed line, and the lower one at the lower.";
    let dot = |row: &SprtRow| Dot {
        traits: traits(&row.cell, None),
        x: row.games as f64,
        y: Bounds::new(Some(row.llr), None),
    };
    lines(
        "sprt",
        "The path of the sequential test".into(),
        caption,
        axes,
        &rows.iter().map(dot).collect_vec(),
    )
}

/// The last trait in which cells differ makes the lines, and the others make the panels.
pub fn lines(
    name: &str,
    title: String,
    caption: &str,
    [x, mut y]: [ChartAxis; 2],
    dots: &[Dot],
) -> Option<Figure> {
    let dots = dots.iter().filter_map(|dot| Some((dot, dot.y.estimate?))).collect_vec();
    let cells = dots.iter().map(|(dot, _)| dot.traits.clone()).collect_vec();
    let varying = varying(&cells);
    // Too many lines in one panel would hide each other.
    let is_crowded = varying.len() == 1 && cells.iter().unique().count() > 6;
    let (of_panel, of_series) =
        varying.split_at(varying.len().saturating_sub(usize::from(!is_crowded)));
    let (mut panels, mut is_cut) = (Vec::<Panel>::new(), false);
    for (Dot { traits: cell, x, y: bounds }, y) in dots {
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
            Some(series) => series.points.push((*x, y, bounds.interval())),
            None => is_cut = true,
        }
    }
    let (mut data, across) =
        (Vec::new(), |at: f64| NamedColumns(vec![(x.label.clone(), at.into())]));
    for Panel { title, series } in &mut panels {
        for Series { name, points } in series {
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            data.extend(points.iter().map(|&(x, y, band)| DotRow {
                panel: title.clone(),
                series: name.clone(),
                x: across(x),
                y: Bounds::new(Some(y), band),
            }));
        }
    }
    if panels.len() > 1 {
        y.label = y.label.replace(" among decided games", " (decided)");
    }
    let caption = caption.to_owned() + if is_cut { " Only the first cells are drawn." } else { "" };
    let data = Table::shaped_like(&DotRow { x: across(0.0), ..DotRow::default() }, data);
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
