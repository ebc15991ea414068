//! What a picture is made of.

use crate::render::table::printable;

/// Lengths are in the pixels of the SVG, of which ordinary text has so many.
pub const TEXT_SIZE: f64 = 13.0;

/// Across and down from the top left corner.
pub type Spot = (f64, f64);

#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub const INK: Self = Self([34; 3]);
    pub const GREY: Self = Self([110; 3]);
    pub const FAINT: Self = Self([228; 3]);
    pub const WHITE: Self = Self([255; 3]);

    /// Mixed with white. Nothing is transparent, as some printers refuse that.
    pub fn tint(self, strength: f64) -> Self {
        Self(self.0.map(|full| (255.0 + strength * (f64::from(full) - 255.0)).round() as u8))
    }

    /// Ink or white, whichever can be read on it.
    pub fn contrast(self) -> Self {
        let [red, green, blue] = self.0.map(f64::from);
        if 0.3 * red + 0.6 * green + 0.1 * blue < 125.0 { Self::WHITE } else { Self::INK }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Pen {
    pub colour: Colour,
    pub width: f64,
    /// The lengths of dashes and gaps in turn, or none for a solid line.
    pub dashes: &'static [f64],
}

impl Pen {
    pub const fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashes: &[] }
    }
}

/// Which part of a text lies at its spot. Up and down, that is always its middle.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// A PDF embeds the usual font. Every reader has the other two, but they have only Latin letters.
#[derive(Clone, Copy)]
pub enum Font {
    Usual,
    Helvetica,
    HelveticaBold,
}

pub struct Text {
    pub words: String,
    pub at: Spot,
    pub anchor: Anchor,
    pub size: f64,
    pub font: Font,
    pub colour: Colour,
    /// It reads from the bottom up.
    pub is_turned: bool,
}

impl Text {
    /// How far below its middle a line of text stands, as a share of its size.
    pub const BASELINE: f64 = 0.35;

    pub fn new(words: &str, at: Spot, anchor: Anchor) -> Self {
        // XML has no way to write these two.
        let words = printable(words).replace(['\u{fffe}', '\u{ffff}'], " ");
        let (size, font) = (TEXT_SIZE, Font::Usual);
        Self { words, at, anchor, size, font, colour: Colour::INK, is_turned: false }
    }
}

pub(super) enum Shape {
    Line(Vec<Spot>, Pen),
    Polygon(Vec<Spot>, Colour),
    Disc(Spot, f64, Colour),
    Text(Text),
}

pub struct Picture {
    pub width: f64,
    pub height: f64,
    pub(super) shapes: Vec<Shape>,
}

impl Picture {
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, shapes: Vec::new() }
    }

    pub fn line(&mut self, spots: impl IntoIterator<Item = Spot>, pen: Pen) {
        self.shapes.push(Shape::Line(spots.into_iter().collect(), pen));
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Spot>, colour: Colour) {
        self.shapes.push(Shape::Polygon(corners.into_iter().collect(), colour));
    }

    pub fn rectangle(&mut self, (left, top): Spot, (right, bottom): Spot, colour: Colour) {
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], colour);
    }

    pub fn disc(&mut self, centre: Spot, radius: f64, colour: Colour) {
        self.shapes.push(Shape::Disc(centre, radius, colour));
    }

    pub fn write(&mut self, words: &str, at: Spot, anchor: Anchor) {
        self.set(Text::new(words, at, anchor));
    }

    pub fn set(&mut self, text: Text) {
        self.shapes.extend((!text.words.is_empty()).then_some(Shape::Text(text)));
    }
}
