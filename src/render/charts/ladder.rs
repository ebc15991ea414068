//! Ratings, one to a row, over the named rungs of a ladder.

use super::axis::ChartAxis;
use super::layout::{Chart, Frame, LINE, Legend, widest};
use super::rows::RowLayout;
use super::style::{BAR, GUIDE, Marker, Symbol};
use crate::render::picture::{Anchor, Picture, Text};
use crate::render::table::{Bounds, OneSided};

pub struct OverRungs {
    pub axis: ChartAxis,
    pub rows: Vec<RatedRow>,
    /// From the lowest up.
    pub rungs: Vec<(String, f64)>,
    /// What the legend calls the dots with their bars.
    pub measured: String,
}

pub struct RatedRow {
    pub label: String,
    /// With an infinite end, it is drawn as a bound.
    pub bounds: Bounds,
    /// Written to the right of the row.
    pub note: String,
}

impl RatedRow {
    /// Its finite end, and the side that is open.
    fn bound(&self) -> Option<(f64, f64)> {
        Some(match self.bounds.one_sided()? {
            OneSided::AtLeast(low) => (low, 1.0),
            OneSided::AtMost(high) => (high, -1.0),
        })
    }
}

impl OverRungs {
    fn layout(&self) -> RowLayout<'_> {
        let labels = self.rows.iter().map(|row| &*row.label).collect();
        let right = widest(self.rows.iter().map(|row| &row.note));
        // The names of all the rungs need room side by side.
        RowLayout { labels, axis: &self.axis, right, least_plot: 0.6 }
    }

    fn ends(&self) -> impl Iterator<Item = f64> {
        let ends = self.rows.iter().flat_map(|row| [row.bounds.low, row.bounds.high]);
        ends.flatten().filter(|end| end.is_finite())
    }

    /// Those among the ratings, and the next one on either side.
    fn near_rungs(&self) -> &[(String, f64)] {
        let below = self.rungs.partition_point(|(_, rung)| self.ends().all(|end| *rung < end));
        let within = self.rungs.partition_point(|(_, rung)| self.ends().any(|end| *rung < end));
        let last = within.min(self.rungs.len() - 1);
        &self.rungs[below.saturating_sub(1).min(last)..=last]
    }

    /// The height of the rungs' names, which stand upright above the plot.
    fn above(&self) -> f64 {
        widest(self.near_rungs().iter().map(|(name, _)| name)) + 6.0
    }
}

impl Chart for OverRungs {
    fn legend(&self) -> Legend {
        let sides = || self.rows.iter().filter_map(RatedRow::bound).map(|(_, side)| side);
        let entries = [
            (
                sides().count() < self.rows.len(),
                Symbol::Line(BAR, Some(Marker::PLAIN)),
                &*self.measured,
            ),
            (sides().any(|side| side > 0.0), Symbol::Threshold(1.0), "at least this"),
            (sides().any(|side| side < 0.0), Symbol::Threshold(-1.0), "at most this"),
            (true, Symbol::Line(GUIDE, None), "a rung of the ladder"),
        ];
        let drawn = entries.into_iter().filter(|&(is_drawn, ..)| is_drawn);
        drawn.map(|(_, symbol, name)| (symbol, name.to_owned())).collect()
    }

    fn heights(&self, width: f64) -> [f64; 2] {
        self.layout().heights(width).map(|height| height + self.above())
    }

    fn draw(&self, picture: &mut Picture, frame: Frame) {
        let rungs = self.near_rungs();
        let axis = self.axis.clone().guided(rungs.iter().map(|&(_, rung)| rung), "");
        let scale = axis.scale(self.ends());
        let frame = Frame { top: frame.top + self.above(), ..frame };
        let (plot, heights) = self.layout().draw(picture, frame, &scale);
        let x = |value| scale.x(value, plot);
        let mut written_up_to = f64::MIN;
        for (name, rung) in rungs {
            let x = x(*rung);
            if x - written_up_to >= 0.7 * LINE {
                picture.set(Text {
                    is_turned: true,
                    ..Text::new(name, (x, plot.top - 6.0), Anchor::Start)
                });
                written_up_to = x;
            }
        }
        for (row, y) in self.rows.iter().zip(heights) {
            if let Some((end, side)) = row.bound() {
                Symbol::Threshold(side).draw(picture, (x(end), y));
            } else if let Bounds { estimate: Some(value), low: Some(low), high: Some(high) } =
                row.bounds
            {
                picture.line([(x(low), y), (x(high), y)], BAR);
                Marker::PLAIN.draw(picture, (x(value), y));
            }
            picture.write(&row.note, (frame.right, y), Anchor::End);
        }
    }
}
