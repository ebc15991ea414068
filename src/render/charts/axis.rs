//! Axes: their range, their ticks, and where a value lies along them.

use itertools::{Itertools, chain};

use super::layout::{Frame, LINE, Legend, widest, write_lines};
use super::style::{GRID, GUIDE, Symbol};
use crate::render::picture::{Anchor, Colour, Pen, Picture, TEXT_SIZE, Text, wrap};
use crate::render::table::{Unit, Value, thousands};

const LEAST_TICKS: usize = 3;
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
        let y = frame.bottom - LINE * (lines.len() as f64 - 0.5);
        write_lines(picture, &lines, (x, y), Anchor::Middle);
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

    /// About `count` round values, each with its text. There are always enough to read a scale off.
    fn ticks(&self, count: f64) -> Vec<(f64, String)> {
        let can_occur =
            |value: &f64| self.axis.unit != Unit::Percent || (-1e-9..1.0 + 1e-9).contains(value);
        let round = || {
            let choices = self.round_values(count.clamp(3.0, 8.0));
            let mut choices = choices.map(|it| it.into_iter().filter(can_occur).collect_vec());
            choices.find(|values| values.len() >= LEAST_TICKS).unwrap_or_default()
        };
        let text = |value: f64| {
            let number = match value * self.axis.unit.scale() {
                whole if whole >= 1000.0 && whole.fract() == 0.0 => thousands(whole as u64),
                number => Value::from(number).text().replace('-', "−"),
            };
            number + if self.axis.unit == Unit::Percent { "%" } else { "" }
        };
        let values = self.given_ticks.clone().unwrap_or_else(round);
        values.into_iter().map(|value| (value, text(value))).collect()
    }

    /// Ever finer choices of ticks, from one of at most about `count`.
    fn round_values(&self, count: f64) -> impl Iterator<Item = Vec<f64>> {
        let (low, high, is_logarithmic) = (self.low, self.high, self.axis.is_logarithmic);
        let power = |exponent: f64| 10f64.powf(exponent);
        let multiples = |[low, high]: [f64; 2]| {
            let rough = (high - low) / count;
            let decade = rough.log10().floor();
            let steps = [10.0, 5.0, 2.0, 1.0, 0.5, 0.2, 0.1].map(|it| it * power(decade));
            let first = steps.iter().rposition(|&step| step >= rough).unwrap_or(0);
            steps.into_iter().skip(first).map(move |step| {
                let indices = (low / step).ceil() as i64..=(high / step).floor() as i64;
                indices.map(|index| index as f64 * step).collect_vec()
            })
        };
        if !is_logarithmic {
            return multiples([low, high]).collect_vec().into_iter();
        }
        let decades =
            multiples([low, high]).filter(|places| places.iter().all(|it| it.fract() == 0.0));
        let decades = decades.map(|places| places.into_iter().map(power).collect_vec());
        let within = (low.floor() as i32..=high.ceil() as i32).cartesian_product([1.0, 2.0, 5.0]);
        let within = within.map(|(decade, factor)| factor * power(decade.into()));
        let within = within.filter(|it| (low..=high).contains(&it.log10())).collect();
        chain!(decades, [within], multiples([low, high].map(power))).collect_vec().into_iter()
    }

    /// The width of the numbers beside a plot.
    pub fn beside(&self) -> f64 {
        widest(self.ticks(8.0).into_iter().map(|tick| tick.1)) + 8.0
    }

    pub fn draw_across(&self, picture: &mut Picture, plot: Frame) {
        let mut written_up_to = f64::MIN;
        for (value, text) in self.ticks(plot.width() / 55.0) {
            let (x, half) = (self.x(value, plot), widest([&text]) / 2.0);
            picture.line([(x, plot.top), (x, plot.bottom)], GRID);
            picture.line([(x, plot.bottom), (x, plot.bottom + 4.0)], AXIS_LINE);
            let middle = x.min(picture.width - half);
            if middle - half > written_up_to + 3.0 {
                picture.write(&text, (middle, plot.bottom + 13.0), Anchor::Middle);
                written_up_to = middle + half;
            }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::dice::Dice;

    #[test]
    fn every_range_gets_enough_ticks_for_a_scale() {
        let mut dice = Dice::new(1);
        for _ in 0..2000 {
            let unit = *dice.pick(&[Unit::Percent, Unit::Points, Unit::Plain]);
            let is_logarithmic = unit == Unit::Plain && dice.below(2) == 0;
            let axis = ChartAxis { is_logarithmic, ..ChartAxis::new("", unit) };
            let low = dice.uniform();
            let high = low + (1.0 - low) * 10f64.powf(-5.0 * dice.uniform());
            let size = if unit == Unit::Plain { 10f64.powi(dice.below(9) as i32 - 3) } else { 1.0 };
            let scale = axis.scale([low * size, high * size].into_iter());
            let ticks = scale.ticks(f64::from(dice.below(9)));
            assert!((LEAST_TICKS..=10).contains(&ticks.len()), "{low} {high} {ticks:?}");
            assert!(ticks.iter().map(|tick| &tick.1).all_unique(), "{ticks:?}");
        }
    }
}
