//! Flat shapes and text, which are written as SVG or as PDF alike.

mod font;
mod pdf;
mod shapes;
mod svg;

pub use font::{text_width, wrap};
pub use pdf::pdf;
pub use shapes::{Anchor, Colour, Font, Pen, Picture, Spot, TEXT_SIZE, Text};
