//! Axes: their range, their ticks, and where a value lies along them.

use super::layout::{Frame, LINE, Legend, widest, write_lines};
use super::style::{GRID, GUIDE, Symbol};
use crate::render::picture::{Anchor, Colour, Pen, Picture, TEXT_SIZE, Text, wrap};
use crate::render::table::{Unit, thousands};

const AXIS_LINE: Pen = Pen::solid(Colour::INK, 1.0);

#[derive(Clone)]
pub struct ChartAxis {
    pub label: String,
    pub unit: Unit,
    pub is_logarithmic: bool,
    /// Where dotted lines are drawn, and what the legend calls them.
    pub guides: Option<(Vec<f64>, String)>,
}

impl ChartAxis {
    pub fn new(label: impl Into<String>, unit: Unit) -> Self {
        Self { label: label.into(), unit, is_logarithmic: false, guides: None }
    }

    pub fn guided(self, guides: impl IntoIterator<Item = f64>, name: impl Into<String>) -> Self {
        let guides: Vec<_> = guides.into_iter().collect();
        Self { guides: (!guides.is_empty()).then(|| (guides, name.into())), ..self }
    }

    pub(super) fn legend(&self) -> Legend {
        self.guides.iter().map(|(_, name)| (Symbol::Line(GUIDE, None), name.clone())).collect()
    }

    fn guides(&self) -> impl Iterator<Item = f64> {
        self.guides.iter().flat_map(|(values, _)| values.iter().copied())
    }

    /// With a little room around the finite values and the guides.
    pub(super) fn scale(&self, values: impl Iterator<Item = f64>) -> Scale<'_> {
        let places =
            values.chain(self.guides()).map(|value| self.place(value)).filter(|it| it.is_finite());
        let (low, high) =
            places.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let (low, high) = match high - low {
            ..0.0 => (0.0, 1.0),
            ..1e-9 => (low - 0.5, high + 0.5),
            span => (low - span / 20.0, high + span / 20.0),
        };
        Scale { axis: self, low, high, given_ticks: None }
    }

    fn place(&self, value: f64) -> f64 {
        if self.is_logarithmic { value.log10() } else { value }
    }

    pub(super) fn label_lines(&self, room: f64) -> Vec<String> {
        let unit = if self.unit == Unit::Points { ", in points" } else { "" };
        wrap(&format!("{}{unit}", self.label), TEXT_SIZE, room)
    }

    /// Writes the label along the bottom of a frame, within the room that `label_lines` had.
    pub(super) fn label_below(&self, picture: &mut Picture, frame: Frame, centre: f64) {
        let lines = self.label_lines(frame.width());
        let half = widest(&lines) / 2.0;
        let x = centre.min(frame.right - half).max(frame.left + half);
        write_lines(
            picture,
            &lines,
            (x, frame.bottom - LINE * (lines.len() as f64 - 0.5)),
            Anchor::Middle,
        );
    }

    /// Writes the label up the left of a frame, and gives the width that it takes.
    pub(super) fn label_beside(&self, picture: &mut Picture, frame: Frame) -> f64 {
        let lines = self.label_lines(frame.height());
        for (index, line) in lines.iter().enumerate() {
            let at = (frame.left + LINE * (index as f64 + 0.4), frame.top.midpoint(frame.bottom));
            picture.set(Text { is_turned: true, ..Text::new(line, at, Anchor::Middle) });
        }
        LINE * lines.len() as f64 + 2.0
    }
}

pub struct Scale<'a> {
    axis: &'a ChartAxis,
    low: f64,
    high: f64,
    /// Values to name in place of round ones.
    pub given_ticks: Option<Vec<f64>>,
}

impl Scale<'_> {
    /// The height of the numbers under a plot.
    pub const BELOW: f64 = 22.0;

    fn share(&self, value: f64) -> f64 {
        ((self.axis.place(value) - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    pub fn x(&self, value: f64, plot: Frame) -> f64 {
        plot.left + plot.width() * self.share(value)
    }

    pub fn y(&self, value: f64, plot: Frame) -> f64 {
        plot.bottom - plot.height() * self.share(value)
    }

    /// At most about `count` round values, each with its text.
    fn ticks(&self, count: f64) -> Vec<(f64, String)> {
        let round = || {
            let rough = (self.high - self.low) / count.clamp(3.0, 8.0);
            let power = 10f64.powf(rough.log10().floor());
            let step =
                power * [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= rough).unwrap_or(10.0);
            let step = if self.axis.is_logarithmic { step.max(1.0) } else { step };
            let places = ((self.low / step).ceil() as i64..=(self.high / step).floor() as i64)
                .map(|it| it as f64 * step);
            places
                .map(|place| if self.axis.is_logarithmic { 10f64.powf(place) } else { place })
                .collect()
        };
        let text = |value: f64| match self.axis.unit {
            Unit::Plain if value >= 1000.0 && value.fract() == 0.0 => thousands(value as u64),
            Unit::Points => Unit::Plain.exactly(100.0 * value).replace('-', "−"),
            unit => unit.exactly(value).replace('-', "−"),
        };
        let can_occur =
            |value: &f64| self.axis.unit != Unit::Percent || (-1e-9..1.0 + 1e-9).contains(value);
        let values: Vec<f64> = self.given_ticks.clone().unwrap_or_else(round);
        values.into_iter().filter(can_occur).map(|value| (value, text(value))).collect()
    }

    /// The width of the numbers beside a plot.
    pub fn beside(&self) -> f64 {
        widest(self.ticks(8.0).into_iter().map(|tick| tick.1)) + 8.0
    }

    pub fn draw_across(&self, picture: &mut Picture, plot: Frame) {
        for (value, text) in self.ticks(plot.width() / 55.0) {
            let x = self.x(value, plot);
            picture.line([(x, plot.top), (x, plot.bottom)], GRID);
            picture.line([(x, plot.bottom), (x, plot.bottom + 4.0)], AXIS_LINE);
            picture.write(&text, (x, plot.bottom + 13.0), Anchor::Middle);
        }
        picture.line([(plot.left, plot.bottom), (plot.right, plot.bottom)], AXIS_LINE);
        for x in self.axis.guides().map(|value| self.x(value, plot)) {
            picture.line([(x, plot.top), (x, plot.bottom)], GUIDE);
        }
    }

    pub fn draw_up(&self, picture: &mut Picture, plot: Frame) {
        for (value, text) in self.ticks(plot.height() / 22.0) {
            let y = self.y(value, plot);
            picture.line([(plot.left, y), (plot.right, y)], GRID);
            picture.write(&text, (plot.left - 5.0, y), Anchor::End);
        }
        picture.line([(plot.left, plot.top), (plot.left, plot.bottom)], AXIS_LINE);
        for y in self.axis.guides().map(|value| self.y(value, plot)) {
            picture.line([(plot.left, y), (plot.right, y)], GUIDE);
        }
    }
}
