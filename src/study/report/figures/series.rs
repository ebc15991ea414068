//! The figures of lines, and how dots are sorted into lines and panels.

use itertools::Itertools;
use serde::Serialize;

use super::figure::{Figure, MOST_PANELS};
use crate::base::input::Named;
use crate::engine::Effort;
use crate::experiment::results::tables::{CellColumns, SprtRow};
use crate::render::charts::{ChartAxis, LinePoint, Lines, Panel, Series};
use crate::render::table::{Bounds, NamedColumns, Table, Unit};
use crate::study::report::labels::{Traits, engines_last, label, traits, varying};
use crate::study::report::view::RunView;

const MOST_SERIES: usize = 8;

/// One point of a line.
pub struct Dot {
    /// What tells its line from the others.
    pub traits: Traits,
    pub x: f64,
    pub y: Bounds,
    pub mark: Option<f64>,
}

impl Dot {
    pub fn new(traits: Traits, x: f64, y: Bounds) -> Self {
        Self { traits, x, y, mark: None }
    }

    fn of(cell: &CellColumns, x: f64, y: Bounds) -> Self {
        Self::new(engines_last(traits(cell)), x, y)
    }
}

#[derive(Default, Serialize)]
struct DotRow {
    panel: String,
    series: String,
    /// One column, named for the axis.
    x: NamedColumns,
    y: Bounds,
    published: Option<f64>,
}

/// All of a figure of lines but its dots.
pub struct LineChart {
    pub name: String,
    pub title: String,
    pub caption: &'static str,
    pub x: ChartAxis,
    pub y: ChartAxis,
    /// What the legend calls the intervals, and the marked values.
    pub interval: String,
    pub marked: String,
    /// Names of lines, each with what the legend says in its place.
    pub glosses: &'static [(&'static str, &'static str)],
}

pub fn branching(view: &RunView) -> Option<Figure> {
    // Late turns that few games reach would only be noise.
    let rows = view.branching.iter().filter(|row| row.total >= 30 && row.turn <= 80);
    let y = ChartAxis::new("Mean number of legal turns", Unit::Plain);
    let chart = LineChart {
        name: "branching".into(),
        title: "Branching factor by turn".into(),
        caption: "Each line goes as far as turn 80, or the last turn that 30 games reach.",
        ..LineChart::new("turn", y, view.interval())
    };
    chart.figure(&rows.map(|row| Dot::of(&row.cell, row.turn.into(), row.bounds)).collect_vec())
}

pub fn sprt_path(view: &RunView) -> Option<Figure> {
    let thresholds = view.sprt.first().map(|row| [row.lower, row.upper])?;
    let y = ChartAxis::new("Log-likelihood ratio", Unit::Plain)
        .guided(thresholds, "where the test stops");
    let chart = LineChart {
        name: "sprt".into(),
        title: "The path of the sequential test".into(),
        caption: "The test passes at the upper dotted line, and fails at the lower one.",
        ..LineChart::new("games", y, view.interval())
    };
    let dot = |row: &SprtRow| Dot::of(&row.cell, row.games as f64, Bounds::bare(row.llr));
    chart.figure(&view.sprt.iter().map(dot).collect_vec())
}

impl LineChart {
    pub fn new(x: &str, y: ChartAxis, interval: String) -> Self {
        let (name, title, caption, marked, glosses) = Default::default();
        let x = ChartAxis::new(x, Unit::Plain);
        Self { name, title, caption, x, y, interval, marked, glosses }
    }

    pub fn by_effort(effort: Effort, y: ChartAxis, interval: String) -> Self {
        let mut chart = Self::new(effort.name(), y, interval);
        chart.x.is_logarithmic = effort.grows_by_factors();
        chart
    }

    /// The last trait in which dots differ makes the lines, and the others make the panels.
    pub fn figure(self, dots: &[Dot]) -> Option<Figure> {
        let Self { name, title, caption, x, y, interval, marked, glosses } = self;
        let (mut panels, is_cut) = sort_into_panels(dots);
        let across = |at: f64| NamedColumns(vec![(x.label.clone(), at.into())]);
        let mut data = Vec::new();
        for Panel { title, series } in &mut panels {
            for Series { name, points, .. } in series {
                points.sort_by(|a, b| a.x.total_cmp(&b.x));
                data.extend(points.iter().map(|point| DotRow {
                    panel: title.clone(),
                    series: name.clone(),
                    x: across(point.x),
                    y: Bounds::new(Some(point.y), point.interval),
                    published: point.mark,
                }));
            }
        }
        let caption =
            caption.to_owned() + if is_cut { " Only the first cells are drawn." } else { "" };
        let data = Table::shaped_like(&DotRow { x: across(0.0), ..DotRow::default() }, data);
        let chart = Box::new(Lines { x, y, panels, interval, marked, glosses });
        (!chart.panels.is_empty()).then(|| Figure {
            name,
            title,
            caption,
            doubt: None,
            chart,
            data,
        })
    }
}

pub fn has_room_for(dots: &[Dot]) -> bool {
    !sort_into_panels(dots).1
}

/// Also tells whether some dots found no room.
fn sort_into_panels(dots: &[Dot]) -> (Vec<Panel>, bool) {
    let cells = dots.iter().map(|dot| dot.traits.clone()).collect_vec();
    let varying = varying(&cells);
    // Too many lines in one panel would hide each other.
    let is_crowded = varying.len() == 1 && cells.iter().unique().count() > 6;
    let (of_panel, of_series) =
        varying.split_at(varying.len().saturating_sub(usize::from(!is_crowded)));
    let (mut panels, mut is_cut) = (Vec::<Panel>::new(), false);
    for dot in dots {
        let Some(y) = dot.y.estimate else { continue };
        let new_panel = Panel { title: label(&dot.traits, of_panel), series: Vec::new() };
        let new_series =
            Series { name: label(&dot.traits, of_series), look: 0, points: Vec::new() };
        let series = find_or_add(&mut panels, MOST_PANELS, new_panel, |panel| &panel.title)
            .and_then(|panel| {
                find_or_add(&mut panel.series, MOST_SERIES, new_series, |line| &line.name)
            });
        let point = LinePoint { x: dot.x, y, interval: dot.y.interval(), mark: dot.mark };
        match series {
            Some(series) => series.points.push(point),
            None => is_cut = true,
        }
    }
    (panels, is_cut)
}

/// The item with the name of `new`, which is added if there is none and there is room.
fn find_or_add<T>(items: &mut Vec<T>, most: usize, new: T, name: fn(&T) -> &str) -> Option<&mut T> {
    let place = items.iter().position(|item| name(item) == name(&new)).unwrap_or(items.len());
    if place == items.len() && place < most {
        items.push(new);
    }
    items.get_mut(place)
}
