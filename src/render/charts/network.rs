//! Points on a grid of seven by seven with lines between them, each showing a share.

use super::layout::{Chart, Frame, LINE, Legend};
use super::style::{COLOURS, Symbol};
use crate::render::picture::{Anchor, Colour, Pen, Picture, Text};
use crate::render::table::percent;

/// A column and a row, counted from the bottom left.
type GridPoint = (u8, u8);

pub struct Network {
    /// What the shares are.
    pub measure: &'static str,
    pub edges: Vec<[GridPoint; 2]>,
    pub shares: Vec<(GridPoint, f64)>,
}

/// Blue above a half, and orange below.
fn fill(share: f64) -> Colour {
    COLOURS[if share < 0.5 { 4 } else { 0 }].tint((2.0 * share - 1.0).abs().min(1.0))
}

impl Chart for Network {
    fn legend(&self) -> Legend {
        let name =
            |share| if share == 0.0 { format!("{} of 0%", self.measure) } else { percent(share) };
        [0.0, 0.25, 0.75, 1.0].map(|share| (Symbol::Patch(fill(share), None), name(share))).into()
    }

    fn heights(&self, width: f64) -> [f64; 2] {
        [290.0, width.min(440.0)]
    }

    fn draw(&self, picture: &mut Picture, frame: Frame) {
        let step = (frame.width().min(frame.height()) - LINE) / 7.0;
        let middle_x = (frame.left + LINE).midpoint(frame.right);
        let middle_y = frame.top.midpoint(frame.bottom - LINE);
        let place = |(column, row): GridPoint| {
            (middle_x + step * (f64::from(column) - 3.0), middle_y - step * (f64::from(row) - 3.0))
        };
        for edge in &self.edges {
            picture.line(edge.map(place), Pen::solid(Colour::INK, 1.5));
        }
        for index in 0..7 {
            let (x, y) = place((index, index));
            let (letter, number) = (char::from(b'a' + index).to_string(), (index + 1).to_string());
            picture.write(&letter, (x, middle_y + 3.5 * step + 8.0), Anchor::Middle);
            picture.write(&number, (middle_x - 3.5 * step - 8.0, y), Anchor::Middle);
        }
        let radius = (0.42 * step).clamp(17.0, 24.0);
        for &(point, share) in &self.shares {
            picture.disc(place(point), radius + 1.0, Colour::INK);
            picture.disc(place(point), radius, fill(share));
            let text = Text::new(&format!("{:.0}%", 100.0 * share), place(point), Anchor::Middle);
            picture.set(Text { colour: fill(share).contrast(), ..text });
        }
    }
}
