//! The font that text is measured in, and that PDFs embed.

use std::sync::LazyLock;

use textwrap::core::Fragment;
use ttf_parser::{Face, GlyphId};

pub(super) const NAME: &str = "DejaVuSansCondensed";
/// A browser that lacks it takes one of these, which are no wider.
pub(super) const FAMILIES: &str = "'DejaVu Sans Condensed', Arial, 'Liberation Sans', sans-serif";

pub(super) fn file() -> &'static [u8] {
    dejavu::sans_condensed::regular()
}

pub(super) static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(file(), 0).expect("it is a font"));

/// A letter's glyph, and its width as a share of the text's size. Glyph 0 is an empty box.
pub(super) fn glyph(letter: char) -> (u16, f64) {
    // The parser is left unoptimised to keep the build short, so asking it for each letter would
    // take half the time of a report.
    static COMMON: LazyLock<Vec<(u16, f64)>> = LazyLock::new(|| ('\0'..='ÿ').map(find).collect());
    COMMON.get(letter as usize).copied().unwrap_or_else(|| find(letter))
}

fn find(letter: char) -> (u16, f64) {
    let id = FACE.glyph_index(letter).unwrap_or(GlyphId(0));
    (id.0, f64::from(FACE.glyph_hor_advance(id).unwrap_or(0)) / f64::from(FACE.units_per_em()))
}

pub fn text_width(text: &str, size: f64) -> f64 {
    text.chars().map(|letter| glyph(letter).1 * size).sum()
}

#[derive(Debug)]
struct Piece<'a>(&'a str, f64);

impl Fragment for Piece<'_> {
    fn width(&self) -> f64 {
        text_width(self.0, self.1)
    }

    fn whitespace_width(&self) -> f64 {
        0.0
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// Lines of at most `width`, broken after spaces and commas. What has no room in a line or in
/// four of them is cut short.
pub fn wrap(text: &str, size: f64, width: f64) -> Vec<String> {
    const MOST_LINES: usize = 4;
    let pieces: Vec<_> = text.split_inclusive([' ', ',']).map(|piece| Piece(piece, size)).collect();
    let lines = textwrap::wrap_algorithms::wrap_first_fit(&pieces, &[width + 0.5]);
    let shown = |(index, line): (usize, &&[Piece])| {
        let whole = line.iter().map(|piece| piece.0).collect::<String>().trim().to_owned();
        if text_width(&whole, size) <= width + 0.5
            && (index + 1 < MOST_LINES || lines.len() == MOST_LINES)
        {
            return whole;
        }
        let mut left = width - size;
        let has_room = |&letter: &char| {
            left -= glyph(letter).1 * size;
            left >= 0.0
        };
        whole.chars().take_while(has_room).chain(['…']).collect()
    };
    lines.iter().take(MOST_LINES).enumerate().map(shown).filter(|line| !line.is_empty()).collect()
}
