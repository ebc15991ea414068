//! Estimates with their intervals, one to a row.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{
    COLOURS, ChartAxis, INK, LETTER_WIDTH, MARGIN, Mark, RowLayout, WIDTH, canvas, pixel, write,
};
use crate::stats::Interval;

const BAND: RGBColor = RGBColor(190, 222, 244);

pub struct Forest {
    pub title: String,
    pub axis: ChartAxis,
    pub rows: Vec<ForestRow>,
    /// What the dots, the diamonds and the bands are, where there is more than dots.
    pub legend: Option<[&'static str; 3]>,
}

#[derive(Default)]
pub struct ForestRow {
    pub label: String,
    pub value: Option<f64>,
    pub interval: Option<Interval>,
    pub diamond: Option<f64>,
    pub band: Option<Interval>,
    /// Written to the right of the row.
    pub note: String,
}

impl Forest {
    pub fn svg(&self) -> String {
        let keys = [Mark::Dot(INK), Mark::Diamond(COLOURS[3]), Mark::Patch(BAND)];
        let legend: Vec<_> =
            self.legend.into_iter().flatten().map(str::to_owned).zip(keys).collect();
        let layout = RowLayout::new(self.rows.iter().map(|row| &row.label));
        let ends = |interval: Option<Interval>| interval.into_iter().flat_map(|i| [i.low, i.high]);
        let values = |row: &ForestRow| {
            ends(row.interval).chain(ends(row.band)).chain(row.value).chain(row.diamond)
        };
        let range = self.axis.range(self.rows.iter().flat_map(values));
        let notes = self.rows.iter().map(|row| row.note.chars().count() as i32).max().unwrap_or(0);

        canvas(&self.title, &legend, layout.height(), |area| {
            let chart = layout.chart(area, &self.axis, range.clone(), LETTER_WIDTH * notes)?;
            let x = |value: f64| pixel(area, &chart, (value.clamp(range.start, range.end), 0.0)).0;
            for (index, row) in self.rows.iter().enumerate() {
                let y = layout.label(area, index, &row.label)?;
                if let Some(Interval { low, high }) = row.band {
                    area.draw(&Rectangle::new(
                        [(x(low), y - 9), (x(high) + 1, y + 9)],
                        BAND.filled(),
                    ))?;
                }
                row.diamond
                    .iter()
                    .try_for_each(|&value| keys[1].draw_sized(area, (x(value), y), 7))?;
                if let Some(Interval { low, high }) = row.interval {
                    area.draw(&PathElement::new([(x(low), y), (x(high), y)], INK.stroke_width(2)))?;
                }
                // A ring marks a value with no interval.
                let key = if row.interval.is_some() { keys[0] } else { Mark::Ring(INK) };
                row.value.iter().try_for_each(|&value| key.draw_sized(area, (x(value), y), 4))?;
                write(area, &row.note, (WIDTH - MARGIN, y), HPos::Right)?;
            }
            Ok(())
        })
    }
}
