//! Estimates with their intervals, one to a row.

use super::axis::ChartAxis;
use super::layout::{Chart, Frame, Legend, widest};
use super::rows::RowLayout;
use super::style::{BAR, COLOURS, Marker, NO_INTERVAL, Symbol};
use crate::render::picture::{Anchor, Colour, Picture};
use crate::render::table::Bounds;
use crate::stats::Interval;

pub struct Forest {
    pub axis: ChartAxis,
    pub rows: Vec<ForestRow>,
    /// What the legend calls the dots with their bars, the diamonds, and the bands.
    pub measured: String,
    pub marked: String,
    pub predicted: &'static str,
}

#[derive(Default)]
pub struct ForestRow {
    pub label: String,
    /// What the row is called in tables, where the label puts that into words.
    pub key: Option<String>,
    pub bounds: Bounds,
    pub reference: Option<Reference>,
    pub band: Option<Interval>,
    /// Written to the right of the row.
    pub note: String,
}

/// What an estimate is held against.
#[derive(Clone, Copy, PartialEq)]
pub enum Reference {
    Value(f64),
    Above(f64),
    Below(f64),
}

impl Reference {
    fn mark(self) -> (f64, Symbol) {
        match self {
            Self::Value(value) => (value, Symbol::Marker(Marker::PUBLISHED)),
            Self::Above(bound) => (bound, Symbol::Threshold(1.0)),
            Self::Below(bound) => (bound, Symbol::Threshold(-1.0)),
        }
    }
}

fn band_colour() -> Colour {
    COLOURS[0].tint(0.25)
}

impl Forest {
    fn layout(&self) -> RowLayout<'_> {
        let labels = self.rows.iter().map(|row| &*row.label).collect();
        RowLayout::new(labels, &self.axis, widest(self.rows.iter().map(|row| &row.note)))
    }
}

impl Chart for Forest {
    fn legend(&self) -> Legend {
        let any = |test: fn(&ForestRow) -> bool| self.rows.iter().any(test);
        let has_bars = any(|row| row.bounds.interval().is_some());
        let has_bare = any(|row| row.bounds.estimate.is_some() && row.bounds.low.is_none());
        let has_values = any(|row| matches!(row.reference, Some(Reference::Value(_))));
        let has_bands = any(|row| row.band.is_some());
        let has_floors = any(|row| matches!(row.reference, Some(Reference::Above(_))));
        let has_ceilings = any(|row| matches!(row.reference, Some(Reference::Below(_))));
        let entries = [
            (has_bars, Symbol::Line(BAR, Some(Marker::PLAIN)), &*self.measured),
            (has_bare, Symbol::Marker(Marker::HOLLOW), NO_INTERVAL),
            (has_values, Symbol::Marker(Marker::PUBLISHED), &self.marked),
            (has_bands, Symbol::Patch(band_colour(), None), self.predicted),
            (has_floors, Symbol::Threshold(1.0), "claimed only to lie above this"),
            (has_ceilings, Symbol::Threshold(-1.0), "claimed only to lie below this"),
        ];
        let drawn = entries.into_iter().filter(|&(is_drawn, ..)| is_drawn);
        drawn.map(|(_, symbol, name)| (symbol, name.to_owned())).chain(self.axis.legend()).collect()
    }

    fn least_width(&self) -> f64 {
        self.layout().right + 220.0
    }

    fn heights(&self, width: f64) -> [f64; 2] {
        self.layout().heights(width)
    }

    fn draw(&self, picture: &mut Picture, frame: Frame) {
        let values = |ForestRow { bounds, reference, band, .. }: &ForestRow| {
            let marks =
                [reference.map(|it| it.mark().0), band.map(|it| it.low), band.map(|it| it.high)];
            [bounds.estimate, bounds.low, bounds.high].into_iter().chain(marks).flatten()
        };
        let scale = self.axis.scale(self.rows.iter().flat_map(values));
        let (plot, heights) = self.layout().draw(picture, frame, &scale);
        let x = |value| scale.x(value, plot);
        for (row, y) in self.rows.iter().zip(heights) {
            if let Some(Interval { low, high }) = row.band {
                picture.rectangle((x(low) - 1.0, y - 7.5), (x(high) + 1.0, y + 7.5), band_colour());
            }
            if let Some((value, symbol)) = row.reference.map(Reference::mark) {
                symbol.draw(picture, (x(value), y));
            }
            if let Some(Interval { low, high }) = row.bounds.interval() {
                picture.line([(x(low), y), (x(high), y)], BAR);
            }
            if let Some(value) = row.bounds.estimate {
                let marker = if row.bounds.low.is_some() { Marker::PLAIN } else { Marker::HOLLOW };
                marker.draw(picture, (x(value), y));
            }
            picture.write(&row.note, (frame.right, y), Anchor::End);
        }
    }
}
