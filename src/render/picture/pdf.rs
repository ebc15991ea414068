//! Pictures as the pages of a PDF, with the usual font embedded as publishers ask.

use std::collections::BTreeMap;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use super::font::{self, FACE, glyph, text_width};
use super::shapes::{Anchor, Colour, Font, Pen, Picture, Shape, Spot, Text};

/// In the order of [`Font`].
const FONTS: [Name; 3] = [Name(b"Text"), Name(b"Helvetica"), Name(b"Helvetica-Bold")];
const BY_GLYPH: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// `scale` is the length of a pixel in points, of which an inch has 72.
pub fn pdf(pages: &[Picture], scale: f64, title: Option<&str>) -> Vec<u8> {
    let (mut pdf, mut next, mut letters) = (Pdf::new(), Ref::new(1), BTreeMap::new());
    // pdfLaTeX warns of a figure in a later version than its own.
    pdf.set_version(1, 4);
    let [catalog, tree, info] = [(); _].map(|()| next.bump());
    let fonts = FONTS.map(|_| next.bump());
    let ids: Vec<_> = pages.iter().map(|_| [next.bump(), next.bump()]).collect();
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids(ids.iter().map(|ids| ids[0])).count(ids.len() as i32);
    title.inspect(|title| {
        _ = pdf.document_info(info).title(TextStr(title)).creator(TextStr("millstat"))
    });
    for (picture, &[page, stream]) in pages.iter().zip(&ids) {
        let [width, height, scale] =
            [picture.width, picture.height, 1.0].map(|it| (it * scale) as f32);
        let mut content = Content::new();
        content.transform([scale, 0.0, 0.0, -scale, 0.0, height]);
        content.set_line_join(LineJoinStyle::RoundJoin);
        for shape in &picture.shapes {
            paint(content.save_state(), shape, &mut letters);
            content.restore_state();
        }
        // Publishers refuse a figure that so much as names a font which it does not embed.
        let used = if letters.is_empty() { 1..3 } else { 0..1 };
        let mut page = pdf.page(page);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, width, height)).contents(stream);
        page.resources().fonts().pairs(used.map(|font| (FONTS[font], fonts[font])));
        page.finish();
        if letters.is_empty() {
            pdf.stream(stream, &content.finish());
        } else {
            pdf.stream(stream, &deflated(&content.finish())).filter(Filter::FlateDecode);
        }
    }
    for (font, name) in fonts.into_iter().zip(FONTS).skip(1).filter(|_| letters.is_empty()) {
        pdf.type1_font(font).base_font(name).encoding_predefined(Name(b"WinAnsiEncoding"));
    }
    if !letters.is_empty() {
        embed_font(&mut pdf, fonts[0], next, &letters);
    }
    pdf.finish()
}

/// `letters` gets the letter of each glyph that is used.
fn paint(content: &mut Content, shape: &Shape, letters: &mut BTreeMap<u16, char>) {
    match shape {
        Shape::Line(spots, pen) => _ = trace(take_pen(content, pen), spots).stroke(),
        Shape::Polygon(corners, colour) => {
            _ = trace(fill_with(content, colour), corners).fill_nonzero()
        }
        Shape::Disc(centre, radius, colour) => {
            circle(fill_with(content, colour), *centre, *radius).fill_nonzero();
        }
        Shape::Text(text @ Text { words, size, colour, font, .. }) => {
            fill_with(content, colour);
            let mut codes = words.clone().into_bytes();
            if let Font::Usual = font {
                letters.extend(words.chars().map(|letter| (glyph(letter).0, letter)));
                codes = words.chars().flat_map(|letter| glyph(letter).0.to_be_bytes()).collect();
            }
            content.begin_text().set_font(FONTS[*font as usize], *size as f32);
            content.set_text_matrix(placement(text)).show(Str(&codes)).end_text();
        }
    }
}

/// As four curves.
fn circle(content: &mut Content, (x, y): Spot, radius: f64) -> &mut Content {
    const PULL: f64 = 0.552_285;
    content.move_to((x + radius) as f32, y as f32);
    for (a, b) in [(radius, 0.0), (0.0, radius), (-radius, 0.0), (0.0, -radius)] {
        let at = |(along, aside)| [x + a * along - b * aside, y + b * along + a * aside];
        let [[x1, y1], [x2, y2], [x3, y3]] = [(1.0, PULL), (PULL, 1.0), (0.0, 1.0)]
            .map(|spot: Spot| at(spot).map(|it: f64| it as f32));
        content.cubic_to(x1, y1, x2, y2, x3, y3);
    }
    content
}

fn parts(colour: &Colour) -> [f32; 3] {
    colour.0.map(|part| f32::from(part) / 255.0)
}

fn fill_with<'a>(content: &'a mut Content, colour: &Colour) -> &'a mut Content {
    let [red, green, blue] = parts(colour);
    content.set_fill_rgb(red, green, blue)
}

fn take_pen<'a>(content: &'a mut Content, Pen { colour, width, dashes }: &Pen) -> &'a mut Content {
    let [red, green, blue] = parts(colour);
    content.set_stroke_rgb(red, green, blue);
    content.set_line_width(*width as f32).set_dash_pattern(dashes.iter().map(|&it| it as f32), 0.0)
}

fn trace<'a>(content: &'a mut Content, spots: &[Spot]) -> &'a mut Content {
    for (index, &(x, y)) in spots.iter().enumerate() {
        (if index == 0 { Content::move_to } else { Content::line_to })(content, x as f32, y as f32);
    }
    content
}

/// The page runs downward, so text is mirrored to stand upright.
fn placement(Text { words, at: (x, y), anchor, size, is_turned, .. }: &Text) -> [f32; 6] {
    let back = match anchor {
        Anchor::Start => 0.0,
        Anchor::Middle => text_width(words, *size) / 2.0,
        Anchor::End => text_width(words, *size),
    };
    let matrix = match is_turned {
        false => [1.0, 0.0, 0.0, -1.0, x - back, y + Text::BASELINE * size],
        true => [0.0, -1.0, -1.0, 0.0, x + Text::BASELINE * size, y + back],
    };
    matrix.map(|entry| entry as f32)
}

fn embed_font(pdf: &mut Pdf, font: Ref, mut next: Ref, letters: &BTreeMap<u16, char>) {
    let [glyphs, descriptor, file, to_letters] = [(); _].map(|()| next.bump());
    let name = Name(font::NAME.as_bytes());
    let thousandths = |units: i16| 1000.0 * f32::from(units) / f32::from(FACE.units_per_em());
    pdf.type0_font(font)
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(glyphs)
        .to_unicode(to_letters);

    let mut map = UnicodeCmap::new(Name(b"Letters"), BY_GLYPH);
    let mut glyphs = pdf.cid_font(glyphs);
    glyphs.subtype(CidFontType::Type2).base_font(name);
    glyphs.system_info(BY_GLYPH).font_descriptor(descriptor);
    let mut widths = glyphs.cid_to_gid_map_predefined(Name(b"Identity")).widths();
    for (&id, &letter) in letters {
        widths.consecutive(id, [1000.0 * glyph(letter).1 as f32]);
        map.pair(id, letter);
    }
    widths.finish();
    glyphs.finish();
    pdf.cmap(to_letters, &map.finish());

    let extent = FACE.global_bounding_box();
    let [left, bottom, right, top] =
        [extent.x_min, extent.y_min, extent.x_max, extent.y_max].map(thousandths);
    (pdf.font_descriptor(descriptor).name(name).flags(FontFlags::SYMBOLIC))
        .bbox(Rect::new(left, bottom, right, top))
        .italic_angle(0.0)
        .ascent(thousandths(FACE.ascender()))
        .descent(thousandths(FACE.descender()))
        .cap_height(thousandths(FACE.capital_height().unwrap_or(FACE.ascender())))
        .stem_v(80.0)
        .font_file2(file);
    pdf.stream(file, &deflated(font::file()))
        .filter(Filter::FlateDecode)
        .pair(Name(b"Length1"), font::file().len() as i32);
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any bytes")
}
