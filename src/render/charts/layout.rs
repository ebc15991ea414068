//! A chart under its title and legend.

use super::style::Symbol;
use crate::render::picture::{Anchor, Picture, TEXT_SIZE, Text, text_width, wrap};

/// The distance between two lines of text.
pub const LINE: f64 = 17.0;
const MARGIN: f64 = 6.0;
const TITLE_SIZE: f64 = 16.0;

pub type Legend = Vec<(Symbol, String)>;

#[derive(Clone, Copy)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Frame {
    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }
}

pub trait Chart {
    /// Every mark that it draws, and what it means.
    fn legend(&self) -> Legend;

    fn least_width(&self) -> f64 {
        300.0
    }

    /// The least height that it can be read at, and the one that suits it best.
    fn heights(&self, width: f64) -> [f64; 2];

    fn draw(&self, picture: &mut Picture, frame: Frame);

    /// Each of its lines by name, with the number of its colour, marker and dashes.
    fn looks(&mut self) -> Vec<(&str, &mut usize)> {
        Vec::new()
    }
}

/// With no height given, it takes the one that suits it. `None` if it does not fit.
pub fn lay_out(chart: &dyn Chart, title: &str, width: f64, height: Option<f64>) -> Option<Picture> {
    let (mut picture, room, mut top) = (Picture::new(width, 0.0), width - 2.0 * MARGIN, MARGIN);
    for line in wrap(title, TITLE_SIZE, room) {
        let text = Text::new(&line, (MARGIN, top + 11.0), Anchor::Start);
        picture.set(Text { size: TITLE_SIZE, ..text });
        top += 24.0;
    }
    top = draw_legend(&mut picture, chart.legend(), top) + MARGIN;
    let [least, best] = chart.heights(room).map(|height| top + height + MARGIN);
    picture.height = height.unwrap_or(best);
    if room < chart.least_width() || picture.height < least {
        return None;
    }
    let frame = Frame { left: MARGIN, top, right: width - MARGIN, bottom: picture.height - MARGIN };
    chart.draw(&mut picture, frame);
    Some(picture)
}

/// Gives where it ends.
fn draw_legend(picture: &mut Picture, legend: Legend, mut top: f64) -> f64 {
    let (right, indent) = (picture.width - MARGIN, Symbol::WIDTH + 6.0);
    let (mut left, mut bottom) = (MARGIN, top);
    for (symbol, name) in legend {
        let width = indent + text_width(&name, TEXT_SIZE);
        if left + width > right {
            (left, top) = (MARGIN, bottom);
        }
        symbol.draw(picture, (left + Symbol::WIDTH / 2.0, top + 10.0));
        let lines = wrap(&name, TEXT_SIZE, right - left - indent + TEXT_SIZE / 2.0);
        write_lines(picture, &lines, (left + indent, top + 10.0), Anchor::Start);
        (left, bottom) = (left + width + 14.0, bottom.max(top + 3.0 + LINE * lines.len() as f64));
    }
    bottom
}

/// The first line stands at the spot, and the others below it.
pub fn write_lines(picture: &mut Picture, lines: &[String], (x, y): (f64, f64), anchor: Anchor) {
    for (index, line) in lines.iter().enumerate() {
        picture.write(line, (x, y + LINE * index as f64), anchor);
    }
}

pub fn widest<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> f64 {
    texts.into_iter().map(|text| text_width(text.as_ref(), TEXT_SIZE)).fold(0.0, f64::max)
}
