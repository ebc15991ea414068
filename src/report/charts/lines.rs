//! Lines with bands, in panels that share their axes.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{
    Area, COLOURS, ChartAxis, Drawn, FAINT, MARGIN, Mark, WIDTH, canvas, dashed, font, pixel, write,
};
use crate::stats::Interval;
use crate::table::printable;

/// Longer lines have no marks on their points.
const MOST_MARKS: usize = 20;

pub struct Lines {
    pub title: String,
    pub x: ChartAxis,
    pub y: ChartAxis,
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
}

pub struct Series {
    pub name: String,
    /// In the order of their `x`.
    pub points: Vec<(f64, f64, Option<Interval>)>,
}

impl Lines {
    pub fn svg(&self) -> String {
        let mut names: Vec<&String> = Vec::new();
        for series in self.panels.iter().flat_map(|panel| &panel.series) {
            names.extend((!names.contains(&&series.name)).then_some(&series.name));
        }
        let colour = |name: &String| {
            COLOURS[names.iter().position(|n| *n == name).unwrap_or(0) % COLOURS.len()]
        };
        let named = names.iter().filter(|name| !name.is_empty());
        let legend: Vec<_> = named.map(|&name| (name.clone(), Mark::Patch(colour(name)))).collect();
        let is_narrow = |panel: &Panel| panel.title.chars().count() <= 42;
        let columns =
            if self.panels.len() > 1 && self.panels.iter().all(is_narrow) { 2 } else { 1 };
        let (rows, height) =
            (self.panels.len().div_ceil(columns), if self.panels.len() > 1 { 270 } else { 360 });
        canvas(&self.title, &legend, height * rows as i32, |area| {
            let areas = area.margin(0, 0, 6, 6).split_evenly((rows, columns));
            self.panels
                .iter()
                .zip(areas)
                .try_for_each(|(panel, area)| self.draw(panel, &area, &colour))
        })
    }

    fn draw(&self, panel: &Panel, area: &Area, colour: &dyn Fn(&String) -> RGBColor) -> Drawn {
        let points =
            || self.panels.iter().flat_map(|panel| &panel.series).flat_map(|series| &series.points);
        let ends = points()
            .flat_map(|(_, y, band)| [*y, band.map_or(*y, |b| b.low), band.map_or(*y, |b| b.high)]);
        let (across, up) = (self.x.range(points().map(|point| point.0)), self.y.range(ends));
        let width = area.dim_in_pixel().0 as i32;
        write(
            area,
            &panel.title,
            (width / 2 + if width < WIDTH / 2 { 10 } else { 30 }, 12),
            HPos::Center,
        )?;
        let mut chart =
            (ChartBuilder::on(area).margin_top(if panel.title.is_empty() { 8 } else { 26 }))
                .margin_right(MARGIN)
                .margin_bottom(6)
                .x_label_area_size(46)
                .y_label_area_size(68)
                .build_cartesian_2d(across.clone(), up.clone())?;
        let whole_steps =
            if self.x.is_logarithmic { 6 } else { (across.end - across.start) as usize + 1 };
        (chart.configure_mesh().max_light_lines(0).bold_line_style(FAINT).label_style(font()))
            .x_labels(whole_steps.clamp(2, 7))
            .y_labels(6)
            .x_label_formatter(&|&place| self.x.tick(place))
            .y_label_formatter(&|&place| self.y.tick(place))
            .x_desc(printable(&self.x.label))
            .y_desc(printable(&self.y.label))
            .draw()?;
        self.y
            .guides
            .iter()
            .try_for_each(|&y| dashed(&mut chart, (across.start, y), (across.end, y)))?;

        for Series { name, points } in &panel.series {
            let (colour, place) =
                (colour(name), |x: f64, y: f64| (self.x.place(x), y.clamp(up.start, up.end)));
            for run in points.split(|point| point.2.is_none()) {
                let edge = |end: fn(Interval) -> f64| {
                    run.iter().filter_map(move |p| Some(place(p.0, end(p.2?))))
                };
                let outline: Vec<_> =
                    edge(|band| band.low).chain(edge(|band| band.high).rev()).collect();
                chart
                    .draw_series((run.len() > 1).then(|| Polygon::new(outline, colour.mix(0.2))))?;
            }
            chart.draw_series(LineSeries::new(
                points.iter().map(|p| place(p.0, p.1)),
                colour.stroke_width(2),
            ))?;
            for &(x, y, band) in points.iter().filter(|_| points.len() <= MOST_MARKS) {
                let key = if band.is_some() { Mark::Dot(colour) } else { Mark::Ring(colour) };
                key.draw_sized(
                    area,
                    pixel(area, &chart, place(x, y)),
                    if band.is_some() { 3 } else { 5 },
                )?;
            }
        }
        Ok(())
    }
}
