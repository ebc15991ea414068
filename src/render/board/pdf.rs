//! A set to print: the board, the pieces to cut out, and the rules.

use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use super::scene::margin;
use crate::base::input::Named;
use crate::game::{Point, Variant};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Paper {
    #[default]
    A4,
    Letter,
}

impl Named for Paper {
    const KIND: &'static str = "paper";
    const NAMES: &'static [(&'static str, Self)] = &[("a4", Self::A4), ("letter", Self::Letter)];
}

/// Every reader has these two fonts, so none needs embedding.
const FONTS: [(Name, Name); 2] =
    [(Name(b"Plain"), Name(b"Helvetica")), (Name(b"Bold"), Name(b"Helvetica-Bold"))];
const PLAIN: Name = FONTS[0].0;
const BOLD: Name = FONTS[1].0;
/// Lengths are in points, of which an inch has 72.
const MARGIN: f32 = 54.0;
/// Pieces are 24 mm across, and neighbours on the board do not touch.
const PIECE_RADIUS: f32 = 34.0;
const BOARD_SIDE: f32 = 432.0;
/// Few enough for Helvetica of 12 points to stay within the margins.
const LETTERS_IN_A_LINE: usize = 80;

/// One page being drawn. Its coordinates run down from the top left corner.
struct PdfPage {
    content: Content,
    size: (f32, f32),
}

pub fn printable_set(variant: &Variant, paper: Paper) -> Vec<u8> {
    let size = match paper {
        Paper::A4 => (595.276, 841.89),
        Paper::Letter => (612.0, 792.0),
    };
    let mut ids = (1..).map(Ref::new);
    let mut id = || ids.next().expect("numbers do not run out");
    let (mut pdf, tree, fonts, pages) = (Pdf::new(), id(), [id(), id()], [id(), id(), id()]);
    pdf.catalog(id()).pages(tree);
    pdf.document_info(id()).title(TextStr(&variant.title())).creator(TextStr("millstat"));
    pdf.pages(tree).kids(pages).count(3);
    for (font, (_, name)) in fonts.into_iter().zip(FONTS) {
        pdf.type1_font(font).base_font(name).encoding_predefined(Name(b"WinAnsiEncoding"));
    }
    for (page, draw) in pages.into_iter().zip([board, pieces, rules]) {
        let (mut sheet, stream) = (PdfPage { content: Content::new(), size }, id());
        let top = sheet.heading(variant);
        draw(&mut sheet, variant, top);
        pdf.stream(stream, &sheet.content.finish());
        let mut page = pdf.page(page);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, size.0, size.1)).contents(stream);
        page.resources().fonts().pairs([PLAIN, BOLD].into_iter().zip(fonts));
        page.finish();
    }
    pdf.finish()
}

fn board(sheet: &mut PdfPage, variant: &Variant, top: f32) {
    let (board, (width, height)) = (variant.rules.board, sheet.size);
    let margin = margin(&board) as u8;
    let step = BOARD_SIDE / f32::from(6 - 2 * margin);
    let middle = (width / 2.0, (top + height - MARGIN) / 2.0);
    let x = |column: u8| middle.0 + step * (f32::from(column) - 3.0);
    let y = |row: u8| middle.1 - step * (f32::from(row) - 3.0);
    let centre = |point: Point| (x(point.coordinates().0), y(point.coordinates().1));
    sheet.content.set_line_width(2.5);
    for [(x1, y1), (x2, y2)] in board.edges().map(|ends| ends.map(centre)) {
        sheet.content.move_to(x1, height - y1).line_to(x2, height - y2).stroke();
    }
    for point in board.points.iter() {
        sheet.circle(centre(point), 8.0).fill_nonzero();
    }
    for index in margin..7 - margin {
        let (letter, number) = (char::from(b'a' + index).to_string(), (index + 1).to_string());
        sheet.text((x(index) - 3.5, y(margin) + PIECE_RADIUS + 18.0), PLAIN, 13.0, &letter);
        sheet.text((x(margin) - PIECE_RADIUS - 14.0, y(index) + 4.5), PLAIN, 13.0, &number);
    }
}

fn pieces(sheet: &mut PdfPage, variant: &Variant, mut top: f32) {
    const IN_A_ROW: u32 = 6;
    let (count, pitch) = (variant.rules.pieces, (sheet.size.0 - 2.0 * MARGIN) / IN_A_ROW as f32);
    sheet.text(
        (MARGIN, top),
        PLAIN,
        12.0,
        "Glue this sheet onto card, and cut along the outer circles.",
    );
    for (name, fill, ring) in
        [("dark pieces, for the first player", 0.15, 1.0), ("light pieces", 1.0, 0.0)]
    {
        sheet.text((MARGIN, top + 44.0), BOLD, 13.0, &format!("{count} {name}"));
        for index in 0..count {
            let [column, row] = [index % IN_A_ROW, index / IN_A_ROW].map(|at| at as f32 + 0.5);
            let centre = (MARGIN + pitch * column, top + 56.0 + pitch * row);
            sheet.content.save_state().set_fill_gray(fill).set_line_width(1.0);
            sheet.circle(centre, PIECE_RADIUS).fill_nonzero_and_stroke().set_stroke_gray(ring);
            sheet.circle(centre, 0.6 * PIECE_RADIUS).stroke().restore_state();
        }
        top += 56.0 + pitch * count.div_ceil(IN_A_ROW) as f32;
    }
}

fn rules(sheet: &mut PdfPage, variant: &Variant, mut top: f32) {
    for (topic, text) in variant.rules.in_words() {
        sheet.text((MARGIN, top), BOLD, 13.0, topic);
        top = sheet.paragraph(top + 18.0, &text) + 12.0;
    }
}

impl PdfPage {
    /// The name, with any rule options under it. Gives where the rest may begin.
    fn heading(&mut self, variant: &Variant) -> f32 {
        let title = variant.title();
        let (name, options) = title.split_once(" (").unwrap_or((&title, ""));
        self.text((MARGIN, MARGIN + 18.0), BOLD, 24.0, name);
        self.paragraph(MARGIN + 40.0, options.trim_end_matches(')')) + 4.0
    }

    fn paragraph(&mut self, mut top: f32, text: &str) -> f32 {
        for line in textwrap::wrap(text, LETTERS_IN_A_LINE) {
            self.text((MARGIN, top), PLAIN, 12.0, &line);
            top += 16.0;
        }
        top
    }

    fn text(&mut self, (x, y): (f32, f32), font: Name, size: f32, text: &str) {
        let line = self.content.begin_text().set_font(font, size).next_line(x, self.size.1 - y);
        line.show(Str(text.as_bytes())).end_text();
    }

    /// The path of a circle, as four curves.
    fn circle(&mut self, (x, y): (f32, f32), radius: f32) -> &mut Content {
        let (y, pull) = (self.size.1 - y, 0.552_285);
        self.content.move_to(x + radius, y);
        for (a, b) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
            let at = |along: f32, aside: f32| {
                (x + radius * (a * along - b * aside), y + radius * (b * along + a * aside))
            };
            let [(x1, y1), (x2, y2), (x3, y3)] = [at(1.0, pull), at(pull, 1.0), at(0.0, 1.0)];
            self.content.cubic_to(x1, y1, x2, y2, x3, y3);
        }
        self.content.close_path()
    }
}
