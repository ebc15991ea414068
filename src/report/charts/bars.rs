//! Shares of a whole, stacked in one bar to a row.

use plotters::prelude::*;

use super::canvas::{COLOURS, ChartAxis, Mark, RowLayout, canvas, pixel};

pub struct Bars {
    pub title: String,
    pub axis: ChartAxis,
    /// The parts' names. A part keeps its colour whichever others occur.
    pub parts: Vec<String>,
    /// Each bar's label, and its share of each part.
    pub bars: Vec<(String, Vec<f64>)>,
}

impl Bars {
    pub fn svg(&self) -> String {
        let colour = |part: usize| COLOURS[part % COLOURS.len()];
        let occurs =
            |&(part, _): &(usize, &String)| self.bars.iter().any(|(_, shares)| shares[part] > 0.0);
        let key = |(part, name): (usize, &String)| (name.clone(), Mark::Patch(colour(part)));
        let legend: Vec<_> = self.parts.iter().enumerate().filter(occurs).map(key).collect();
        let layout = RowLayout::new(self.bars.iter().map(|(label, _)| label));
        canvas(&self.title, &legend, layout.height(), |area| {
            let chart = layout.chart(area, &self.axis, 0.0..1.0, 0)?;
            let x = |share: f64| pixel(area, &chart, (share.min(1.0), 0.0)).0;
            for (row, (label, shares)) in self.bars.iter().enumerate() {
                let (y, mut start) = (layout.label(area, row, label)?, 0.0);
                for (part, share) in shares.iter().enumerate().filter(|(_, share)| **share > 0.0) {
                    let corners = [(x(start), y - 9), (x(start + share), y + 9)];
                    area.draw(&Rectangle::new(corners, colour(part).filled()))?;
                    start += share;
                }
            }
            Ok(())
        })
    }
}
