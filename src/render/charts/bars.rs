//! Shares of a whole, stacked in one bar to a row.

use super::axis::ChartAxis;
use super::layout::{Chart, Frame, Legend};
use super::rows::RowLayout;
use super::style::{COLOURS, Marker, Symbol};
use crate::render::picture::{Anchor, Colour, Picture, Text};

pub struct Bars {
    pub axis: ChartAxis,
    /// The parts' names. A part keeps its look whichever others occur.
    pub parts: Vec<String>,
    /// Each bar's label, and its share of each part.
    pub bars: Vec<(String, Vec<f64>)>,
}

/// A part's fill, and the marker that tells it from the others without colour.
fn look(part: usize) -> (Colour, Marker) {
    let marker = Marker::of_series(part);
    let fill = marker.colour.tint(if part < COLOURS.len() { 0.55 } else { 0.2 });
    (fill, Marker { colour: Colour::INK, radius: 3.0, is_hollow: part >= 5, ..marker })
}

impl Bars {
    fn layout(&self) -> RowLayout<'_> {
        let labels = self.bars.iter().map(|(label, _)| &**label).collect();
        RowLayout::new(labels, &self.axis, 0.0)
    }
}

impl Chart for Bars {
    fn legend(&self) -> Legend {
        let occurs =
            |&(part, _): &(usize, &String)| self.bars.iter().any(|(_, shares)| shares[part] > 0.0);
        let entry = |(part, name): (usize, &String)| {
            (Symbol::Patch(look(part).0, Some(look(part).1)), name.clone())
        };
        self.parts.iter().enumerate().filter(occurs).map(entry).collect()
    }

    fn heights(&self, width: f64) -> [f64; 2] {
        self.layout().heights(width)
    }

    fn draw(&self, picture: &mut Picture, frame: Frame) {
        let scale = self.axis.scale([0.0, 1.0].into_iter());
        let (plot, heights) = self.layout().draw(picture, frame, &scale);
        for ((_, shares), y) in self.bars.iter().zip(heights) {
            let mut start = 0.0;
            for (part, share) in shares.iter().enumerate().filter(|(_, share)| **share > 0.0) {
                let [left, right] = [start, start + share].map(|end| scale.x(end, plot));
                let (fill, marker) = look(part);
                picture.rectangle((left, y - 7.5), ((right - 1.0).max(left + 0.6), y + 7.5), fill);
                if right - left > 9.0 {
                    marker.draw(picture, ((left + 8.0).min(left.midpoint(right)), y));
                }
                if right - left > 48.0 {
                    let percent = format!("{:.0}%", 100.0 * share);
                    let text = Text::new(&percent, (left + 15.0, y), Anchor::Start);
                    picture.set(Text { size: 12.0, ..text });
                }
                start += share;
            }
        }
    }
}
