//! A set to print: the board, the pieces to cut out, and the rules.

use super::scene::margin;
use crate::base::input::named;
use crate::game::{Point, Variant};
use crate::render::picture::{Anchor, Colour, Font, Pen, Picture, Spot, Text, pdf};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Paper {
    #[default]
    A4,
    Letter,
}
named!(Paper, "paper": "a4" => A4, "letter" => Letter);

const PLAIN: Font = Font::Helvetica;
const BOLD: Font = Font::HelveticaBold;
const BLACK: Colour = Colour([0; 3]);
/// Lengths are in points, of which an inch has 72.
const MARGIN: f64 = 54.0;
/// Pieces are 24 mm across, and neighbours on the board do not touch.
const PIECE_RADIUS: f64 = 34.0;
const BOARD_SIDE: f64 = 432.0;
/// Few enough for Helvetica of 12 points to stay within the margins.
const LETTERS_IN_A_LINE: usize = 80;

pub fn printable_set(variant: &Variant, paper: Paper) -> Vec<u8> {
    let (width, height) = match paper {
        Paper::A4 => (595.276, 841.89),
        Paper::Letter => (612.0, 792.0),
    };
    let title = variant.title();
    let (name, options) = title.split_once(" (").unwrap_or((&title, ""));
    let pages = [board, pieces, rules].map(|draw| {
        let mut sheet = Picture::new(width, height);
        write(&mut sheet, (MARGIN, MARGIN + 18.0), BOLD, 24.0, name);
        let top = paragraph(&mut sheet, MARGIN + 40.0, options.trim_end_matches(')')) + 4.0;
        draw(&mut sheet, variant, top);
        sheet
    });
    pdf(&pages, 1.0, Some(&title))
}

fn board(sheet: &mut Picture, variant: &Variant, top: f64) {
    let (board, margin) = (variant.rules.board, margin(&variant.rules.board) as u8);
    let step = BOARD_SIDE / f64::from(6 - 2 * margin);
    let middle = (sheet.width / 2.0, (top + sheet.height - MARGIN) / 2.0);
    let x = |column: u8| middle.0 + step * (f64::from(column) - 3.0);
    let y = |row: u8| middle.1 - step * (f64::from(row) - 3.0);
    let centre = |point: Point| (x(point.coordinates().0), y(point.coordinates().1));
    board.edges().for_each(|ends| sheet.line(ends.map(centre), Pen::solid(BLACK, 2.5)));
    board.points.iter().for_each(|point| sheet.disc(centre(point), 8.0, BLACK));
    for index in margin..7 - margin {
        let (letter, number) = (char::from(b'a' + index).to_string(), (index + 1).to_string());
        write(sheet, (x(index) - 3.5, y(margin) + PIECE_RADIUS + 18.0), PLAIN, 13.0, &letter);
        write(sheet, (x(margin) - PIECE_RADIUS - 14.0, y(index) + 4.5), PLAIN, 13.0, &number);
    }
}

fn pieces(sheet: &mut Picture, variant: &Variant, mut top: f64) {
    const IN_A_ROW: u32 = 6;
    let (count, pitch) = (variant.rules.pieces, (sheet.width - 2.0 * MARGIN) / f64::from(IN_A_ROW));
    paragraph(sheet, top, "Glue this sheet onto card, and cut along the outer circles.");
    let dark = ("dark pieces, for the first player", Colour([38; 3]), Colour::WHITE);
    for (name, fill, ring) in [dark, ("light pieces", Colour::WHITE, BLACK)] {
        write(sheet, (MARGIN, top + 44.0), BOLD, 13.0, &format!("{count} {name}"));
        for index in 0..count {
            let [column, row] = [index % IN_A_ROW, index / IN_A_ROW].map(|at| f64::from(at) + 0.5);
            let centre = (MARGIN + pitch * column, top + 56.0 + pitch * row);
            for (radius, edge) in [(PIECE_RADIUS, BLACK), (0.6 * PIECE_RADIUS, ring)] {
                sheet.disc(centre, radius + 0.5, edge);
                sheet.disc(centre, radius - 0.5, fill);
            }
        }
        top += 56.0 + pitch * f64::from(count.div_ceil(IN_A_ROW));
    }
}

fn rules(sheet: &mut Picture, variant: &Variant, mut top: f64) {
    for (topic, text) in variant.rules.in_words() {
        write(sheet, (MARGIN, top), BOLD, 13.0, topic);
        top = paragraph(sheet, top + 18.0, &text) + 12.0;
    }
}

/// Gives where the next line would stand.
fn paragraph(sheet: &mut Picture, mut top: f64, text: &str) -> f64 {
    for line in textwrap::wrap(text, LETTERS_IN_A_LINE) {
        write(sheet, (MARGIN, top), PLAIN, 12.0, &line);
        top += 16.0;
    }
    top
}

fn write(sheet: &mut Picture, (x, baseline): Spot, font: Font, size: f64, words: &str) {
    let text = Text::new(words, (x, baseline - Text::BASELINE * size), Anchor::Start);
    sheet.set(Text { font, size, colour: BLACK, ..text });
}
