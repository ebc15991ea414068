//! The figures of lines: by depth or other effort, by turn, and by game.

use itertools::Itertools;

use super::charts::{Axis, Lines, Panel, Series};
use super::labels::{TRAITS, label, metric_label, setting, traits, varying};
use super::summary::main_rows;
use super::{Figure, MOST_PANELS};
use crate::report::{Saved, SavedRow, Table, row};
use crate::stats::Interval;

/// The engine settings that say how hard it thinks, and whether they grow by factors.
pub const EFFORTS: [(&str, bool); 4] =
    [("depth", false), ("nodes", true), ("playouts", true), ("ms", true)];
const MOST_SERIES: usize = 11;

/// One point of a line.
pub struct Dot {
    /// What tells its line from the others.
    pub traits: [String; TRAITS],
    pub x: f64,
    y: f64,
    band: Option<Interval>,
}

impl Dot {
    pub fn of(row: &SavedRow, traits: [String; TRAITS], x: Option<f64>, y: &str) -> Option<Self> {
        Some(Self { traits, x: x?, y: row.number(y)?, band: row.interval("low", "high") })
    }
}

/// The main metric against depth, or whichever effort varies.
pub fn by_effort(summary: &Saved) -> Option<Figure> {
    let (metric, rows) = main_rows(summary);
    let values = |key: &str| {
        rows.iter().filter_map(|row| setting(row, "a", key)).map(f64::to_bits).unique().count()
    };
    let (key, is_logarithmic) = EFFORTS.into_iter().find(|(key, _)| values(key) > 2)?;
    let dot = |row: &&SavedRow| Dot::of(row, traits(row, key), setting(row, "a", key), "estimate");
    let axes = [
        Axis { is_logarithmic, ..Axis::new(key, false) },
        Axis::new(metric_label(metric), true).guided(0.5),
    ];
    let title = format!("{}, by {key}", metric_label(metric));
    let caption = "Bands are the intervals. A ring marks a cell with no randomness, which is one game played over and over.";
    lines(&format!("by-{key}"), title, caption, axes, &rows.iter().filter_map(dot).collect_vec())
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
    let dot = |row| Dot::of(row, traits(row, ""), row.number("turn"), "estimate");
    lines(
        "branching",
        "Branching factor by turn".into(),
        caption,
        axes,
        &rows.filter_map(dot).collect_vec(),
    )
}

pub fn sprt_path(table: &Saved) -> Option<Figure> {
    let guides =
        ["lower", "upper"].iter().filter_map(|bound| table.rows.first()?.number(bound)).collect();
    let axes =
        [Axis::new("games", false), Axis { guides, ..Axis::new("Log-likelihood ratio", false) }];
    let caption = "The test accepts the upper Elo bound at the upper dashed line, and the lower one at the lower.";
    let dot = |row| Dot::of(row, traits(row, ""), row.number("games"), "llr");
    lines(
        "sprt",
        "The path of the sequential test".into(),
        caption,
        axes,
        &table.rows.iter().filter_map(dot).collect_vec(),
    )
}

/// The last trait in which cells differ makes the lines, and the others make the panels.
pub fn lines(
    name: &str,
    title: String,
    caption: &str,
    [x, mut y]: [Axis; 2],
    dots: &[Dot],
) -> Option<Figure> {
    let cells = dots.iter().map(|dot| dot.traits.clone()).collect_vec();
    let varying = varying(&cells);
    // Too many lines in one panel would hide each other.
    let is_crowded = varying.len() == 1 && cells.iter().unique().count() > 6;
    let (of_panel, of_series) =
        varying.split_at(varying.len().saturating_sub(usize::from(!is_crowded)));
    let (mut panels, mut is_cut) = (Vec::<Panel>::new(), false);
    for Dot { traits: cell, x, y, band } in dots {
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
            Some(series) => series.points.push((*x, *y, *band)),
            None => is_cut = true,
        }
    }
    let mut data = Vec::new();
    for Panel { title, series } in &mut panels {
        for Series { name, points } in series {
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let ends = |band: &Option<Interval>| band.map(|band| (band.low, band.high)).unzip();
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
