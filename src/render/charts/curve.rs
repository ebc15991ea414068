//! A specification curve: estimates in rising order, over a grid that shows the settings of each.

use super::axis::ChartAxis;
use super::layout::{Chart, Frame, LINE, Legend, widest};
use super::style::{COLOURS, Form, GRID, Marker, Symbol};
use crate::render::picture::{Anchor, Colour, Pen, Picture};
use crate::stats::Interval;

const ROW_HEIGHT: f64 = 15.0;
const MARKERS: [Marker; 3] = [
    Marker { colour: COLOURS[0], ..Marker::PLAIN },
    Marker { colour: Colour::GREY, form: Form::Square, ..Marker::PLAIN },
    Marker { colour: COLOURS[1], form: Form::Up, ..Marker::PLAIN },
];

pub struct Curve {
    pub axis: ChartAxis,
    pub across: &'static str,
    /// What the legend calls the three kinds of point, their bars, and the marks in the grid.
    pub kinds: [&'static str; 3],
    pub interval: String,
    pub setting: &'static str,
    /// The rows of the grid.
    pub settings: Vec<String>,
    pub points: Vec<CurvePoint>,
}

pub struct CurvePoint {
    pub value: f64,
    pub interval: Option<Interval>,
    pub kind: usize,
    /// Its rows in the grid.
    pub settings: Vec<usize>,
}

impl Curve {
    fn below(&self) -> f64 {
        ROW_HEIGHT * self.settings.len() as f64 + 12.0 + LINE
    }
}

impl Chart for Curve {
    fn legend(&self) -> Legend {
        let kinds = (0..3).filter(|&kind| self.points.iter().any(|point| point.kind == kind));
        let kinds = kinds.map(|kind| (Symbol::Marker(MARKERS[kind]), self.kinds[kind].to_owned()));
        let tick = Symbol::Bar(Marker { radius: 0.0, ..Marker::PLAIN });
        let others = [
            (Symbol::Bar(Marker { colour: Colour::GREY, ..Marker::PLAIN }), self.interval.clone()),
            (tick, self.setting.into()),
        ];
        kinds.chain(self.axis.legend()).chain(others).collect()
    }

    fn least_width(&self) -> f64 {
        widest(&self.settings) + (1.3 * self.points.len() as f64).max(180.0)
    }

    fn heights(&self, _: f64) -> [f64; 2] {
        [130.0, 250.0].map(|plot| plot + self.below())
    }

    fn draw(&self, picture: &mut Picture, frame: Frame) {
        let ends = |point: &CurvePoint| {
            point.interval.map_or([point.value; 2], |ends| [ends.low, ends.high])
        };
        let up = self.axis.scale(self.points.iter().flat_map(ends));
        let mut plot = Frame { bottom: frame.bottom - self.below(), ..frame };
        plot.left +=
            (self.axis.label_beside(picture, plot) + up.beside()).max(widest(&self.settings) + 8.0);
        up.draw_up(picture, plot);
        let row_y = |row: usize| plot.bottom + 14.0 + ROW_HEIGHT * row as f64;
        for (row, name) in self.settings.iter().enumerate() {
            picture.write(name, (plot.left - 6.0, row_y(row)), Anchor::End);
            picture.line([(plot.left, row_y(row)), (plot.right, row_y(row))], GRID);
        }
        let step = plot.width() / self.points.len() as f64;
        let placed =
            || (0..).map(|index| plot.left + step * (f64::from(index) + 0.5)).zip(&self.points);
        for (x, point) in placed() {
            let marker = MARKERS[point.kind];
            if let Some(Interval { low, high }) = point.interval {
                let pen = Pen::solid(marker.colour.tint(0.6), 1.0);
                picture.line([low, high].map(|end| (x, up.y(end, plot))), pen);
            }
            Marker { radius: (step / 2.0).clamp(1.6, marker.radius), ..marker }
                .draw(picture, (x, up.y(point.value, plot)));
        }
        let pen = Pen::solid(Colour::INK, if step < 2.0 { 1.2 } else { 1.6 });
        for (x, point) in placed() {
            for y in point.settings.iter().map(|&row| row_y(row)) {
                picture.line([(x, y - 5.0), (x, y + 5.0)], pen);
            }
        }
        let below = (plot.left.midpoint(plot.right), frame.bottom - LINE / 2.0);
        picture.write(self.across, below, Anchor::Middle);
    }
}
