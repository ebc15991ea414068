//! Lines with their intervals, in panels that share their axes.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::axis::{ChartAxis, Scale};
use super::layout::{Chart, Frame, LINE, Legend, write_lines};
use super::style::{Marker, NO_INTERVAL, Symbol, pen_of_series};
use crate::render::picture::{Anchor, Colour, Pen, Picture, TEXT_SIZE, wrap};
use crate::render::table::Unit;
use crate::stats::Interval;

/// Up to so many points have markers and bars, which stand side by side and so hide nothing.
/// Longer lines have bands.
const MOST_MARKERS: usize = 12;

pub struct Lines {
    pub x: ChartAxis,
    pub y: ChartAxis,
    pub panels: Vec<Panel>,
    /// What the legend calls the bars or bands, and the diamonds.
    pub interval: String,
    pub marked: String,
    /// Names of lines, each with what the legend says in its place.
    pub glosses: &'static [(&'static str, &'static str)],
}

pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
}

pub struct Series {
    pub name: String,
    /// The number of its colour, marker and dashes, which [`share_looks`] gives it.
    pub look: usize,
    /// In the order of their `x`.
    pub points: Vec<LinePoint>,
}

#[derive(Clone, Copy)]
pub struct LinePoint {
    pub x: f64,
    pub y: f64,
    pub interval: Option<Interval>,
    /// A value to mark at this `x`.
    pub mark: Option<f64>,
}

impl Lines {
    fn series(&self) -> impl Iterator<Item = &Series> {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    fn points(&self) -> impl Iterator<Item = &LinePoint> {
        self.series().flat_map(|series| &series.points)
    }

    /// A line that has no interval anywhere is a path, and not a row of estimates.
    fn has_markers(&self) -> bool {
        let is_path = self.y.unit == Unit::Plain && self.points().all(|it| it.interval.is_none());
        !is_path && self.series().all(|series| series.points.len() <= MOST_MARKERS)
    }

    /// The columns and rows of panels, and the height of their titles.
    fn grid(&self, width: f64) -> (usize, usize, f64) {
        let columns = ((width / 250.0) as usize).clamp(1, 2).min(self.panels.len());
        let lines =
            self.panels.iter().map(|panel| title_lines(panel, width / columns as f64).len());
        (columns, self.panels.len().div_ceil(columns), 4.0 + LINE * lines.max().unwrap_or(0) as f64)
    }

    fn draw_panel(&self, picture: &mut Picture, panel: &Panel, plot: Frame, scales: [&Scale; 2]) {
        let [across, up] = scales;
        across.draw_across(picture, plot);
        up.draw_up(picture, plot);
        let has_markers = self.has_markers();
        let room = plot.width() / 30.0 / panel.series.len() as f64;
        let spacing = if has_markers { room.min(4.0) } else { 0.0 };
        let place = |x, y| (across.x(x, plot), up.y(y, plot));
        if !has_markers {
            // Every edge lies above every fill, so a band can be followed through another.
            let bands = panel.series.iter().map(|series| {
                let edge = |end: fn(Interval) -> f64| {
                    let spot = |point: &LinePoint| Some(place(point.x, end(point.interval?)));
                    series.points.iter().filter_map(spot).collect_vec()
                };
                (pen_of_series(series.look).colour, [edge(|it| it.low), edge(|it| it.high)])
            });
            let bands = bands.filter(|(_, [low, _])| low.len() > 1).collect_vec();
            for (colour, [low, high]) in &bands {
                picture.polygon(low.iter().chain(high.iter().rev()).copied(), colour.tint(0.18));
            }
            for (colour, edges) in bands {
                let pen = Pen::solid(colour.tint(0.6), 0.6);
                edges.into_iter().for_each(|edge| picture.line(edge, pen));
            }
        }
        let points = panel.series.iter().flat_map(|series| &series.points);
        let marks = points.filter_map(|point| Some(place(point.x, point.mark?)));
        for spot in marks.unique_by(|(x, y)| (x.to_bits(), y.to_bits())) {
            Marker::PUBLISHED.draw(picture, spot);
        }
        for (index, series) in panel.series.iter().enumerate() {
            let shift = spacing * (index as f64 - (panel.series.len() - 1) as f64 / 2.0);
            let pen = pen_of_series(series.look);
            let place = |x, y| (place(x, y).0 + shift, place(x, y).1);
            picture.line(series.points.iter().map(|it| place(it.x, it.y)), pen);
            for &LinePoint { x, y, interval, .. } in series.points.iter().filter(|_| has_markers) {
                if let Some(Interval { low, high }) = interval {
                    picture.line([place(x, low), place(x, high)], Pen::solid(pen.colour, 1.2));
                }
                let marker = Marker::of_series(series.look);
                Marker { is_hollow: interval.is_none(), ..marker }.draw(picture, place(x, y));
            }
        }
    }
}

fn title_lines(panel: &Panel, width: f64) -> Vec<String> {
    wrap(&panel.title, TEXT_SIZE, width - 30.0)
}

/// Gives lines of one name the same look in all these charts, and one that no line beside them has.
pub fn share_looks<'a>(charts: impl Iterator<Item = &'a mut Box<dyn Chart>>) {
    let charts = charts.map(|chart| chart.looks()).collect_vec();
    let names_in =
        |lines: &Vec<(&'a str, _)>| lines.iter().map(|line| line.0).unique().collect_vec();
    let names = charts.iter().map(names_in).collect_vec();
    let mut looks = FxHashMap::default();
    for &name in names.iter().flatten().unique() {
        let neighbours = names.iter().filter(|beside| beside.contains(&name)).flatten();
        let taken = neighbours.filter_map(|other| looks.get(other).copied()).collect_vec();
        looks.insert(name, (0..).find(|look| !taken.contains(look)).unwrap_or_default());
    }
    charts.into_iter().flatten().for_each(|(name, look)| *look = looks[name]);
}

impl Chart for Lines {
    fn looks(&mut self) -> Vec<(&str, &mut usize)> {
        let series = self.panels.iter_mut().flat_map(|panel| &mut panel.series);
        series.map(|series| (&*series.name, &mut series.look)).collect()
    }

    fn legend(&self) -> Legend {
        let has_markers = self.has_markers();
        let named = self.series().filter(|it| !it.name.is_empty()).unique_by(|it| &it.name);
        let entry = |Series { name, look, .. }: &Series| {
            let marker = has_markers.then(|| Marker::of_series(*look));
            let words =
                self.glosses.iter().find(|gloss| gloss.0 == name).map_or(&**name, |it| it.1);
            (Symbol::Line(pen_of_series(*look), marker), words.to_owned())
        };
        let mut legend: Legend = named.map(entry).collect();
        if self.points().any(|point| point.interval.is_some()) {
            let band = Symbol::Patch(Colour::GREY.tint(0.25), None);
            let symbol = if has_markers { Symbol::Bar(Marker::PLAIN) } else { band };
            legend.push((symbol, self.interval.clone()));
        }
        if has_markers && self.points().any(|point| point.interval.is_none()) {
            legend.push((Symbol::Marker(Marker::HOLLOW), NO_INTERVAL.into()));
        }
        if self.points().any(|point| point.mark.is_some()) {
            legend.push((Symbol::Marker(Marker::PUBLISHED), self.marked.clone()));
        }
        [legend, self.y.legend()].concat()
    }

    fn heights(&self, width: f64) -> [f64; 2] {
        let (columns, rows, titles) = self.grid(width);
        let best = (0.5 * width / columns as f64).clamp(150.0, 300.0);
        [if rows == 1 { 110.0 } else { 75.0 }, best]
            .map(|plot| (titles + plot + Scale::BELOW + 4.0) * rows as f64 + LINE)
    }

    fn draw(&self, picture: &mut Picture, frame: Frame) {
        let ends = |it: &LinePoint| {
            [Some(it.y), it.interval.map(|it| it.low), it.interval.map(|it| it.high), it.mark]
        };
        let mut across = self.x.scale(self.points().map(|point| point.x));
        let up = self.y.scale(self.points().flat_map(ends).flatten());
        let xs = self.points().map(|point| point.x).sorted_by(f64::total_cmp).dedup().collect_vec();
        let is_evenly_spaced = xs.iter().tuple_windows().map(|(a, b)| b - a).all_equal();
        across.given_ticks =
            Some(xs).filter(|xs| (2..=MOST_MARKERS).contains(&xs.len()) && is_evenly_spaced);

        let (columns, rows, titles) = self.grid(frame.width());
        let mut panels = Frame { bottom: frame.bottom - LINE, ..frame };
        panels.left += self.y.label_beside(picture, panels);
        self.x.label_below(picture, frame, (panels.left + up.beside()).midpoint(frame.right));
        let (width, height) = (panels.width() / columns as f64, panels.height() / rows as f64);
        for (index, panel) in self.panels.iter().enumerate() {
            let left = panels.left + width * (index % columns) as f64;
            let top = panels.top + height * (index / columns) as f64;
            let plot = Frame {
                left: left + up.beside(),
                top: top + titles,
                right: left + width - 10.0,
                bottom: top + height - Scale::BELOW - 4.0,
            };
            let title = title_lines(panel, frame.width() / columns as f64);
            write_lines(picture, &title, (left + width / 2.0, top + LINE / 2.0), Anchor::Middle);
            self.draw_panel(picture, panel, plot, [&across, &up]);
        }
    }
}
