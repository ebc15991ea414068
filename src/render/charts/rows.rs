//! Labelled rows over one axis. Long labels stand above their rows, not beside them.

use super::axis::{ChartAxis, Scale};
use super::layout::{Frame, LINE, widest, write_lines};
use crate::render::picture::{Anchor, Colour, Picture, TEXT_SIZE, wrap};

pub struct RowLayout<'a> {
    pub labels: Vec<&'a str>,
    pub axis: &'a ChartAxis,
    /// The room that is left free to the right of the plot.
    pub right: f64,
    /// The share of the width that labels beside the plot must leave to it.
    pub least_plot: f64,
}

impl<'a> RowLayout<'a> {
    pub fn new(labels: Vec<&'a str>, axis: &'a ChartAxis, right: f64) -> Self {
        Self { labels, axis, right, least_plot: 0.4 }
    }

    /// The room of the labels beside the plot, and above each row.
    fn label_room(&self, width: f64) -> (f64, f64) {
        let beside = widest(&self.labels) + 10.0;
        let lines = self.labels.iter().map(|label| wrap(label, TEXT_SIZE, width - 8.0).len());
        match beside + self.right <= (1.0 - self.least_plot) * width {
            true => (beside, 0.0),
            false => (8.0, LINE * lines.max().unwrap_or(0) as f64),
        }
    }

    fn below(&self, width: f64) -> f64 {
        Scale::BELOW + LINE * self.axis.label_lines(width).len() as f64
    }

    pub fn heights(&self, width: f64) -> [f64; 2] {
        let above = self.label_room(width).1;
        [16.0, 26.0].map(|row| (row + above) * self.labels.len() as f64 + self.below(width))
    }

    fn plot(&self, frame: Frame) -> Frame {
        let left = frame.left + self.label_room(frame.width()).0;
        let right = frame.right - self.right - 12.0;
        Frame { left, right, bottom: frame.bottom - self.below(frame.width()), ..frame }
    }

    /// Draws the axis and the labels, and gives the plot and the height of each row's marks.
    pub fn draw(&self, picture: &mut Picture, frame: Frame, scale: &Scale) -> (Frame, Vec<f64>) {
        let (plot, above) = (self.plot(frame), self.label_room(frame.width()).1);
        scale.draw_across(picture, plot);
        self.axis.label_below(picture, frame, plot.left.midpoint(plot.right));
        let height = plot.height() / self.labels.len() as f64;
        let row = |(index, label): (usize, &&str)| {
            let middle = plot.top + height * (index as f64 + 0.5) + above / 2.0;
            if above == 0.0 {
                picture.write(label, (plot.left - 8.0, middle), Anchor::End);
            } else {
                let lines = wrap(label, TEXT_SIZE, frame.width() - 8.0);
                let top = middle - 8.0 - LINE * lines.len() as f64;
                let right = plot.left + widest(&lines);
                picture.rectangle((plot.left, top), (right, middle - 8.0), Colour::WHITE);
                write_lines(picture, &lines, (plot.left, top + LINE / 2.0), Anchor::Start);
            }
            middle
        };
        (plot, self.labels.iter().enumerate().map(row).collect())
    }
}
