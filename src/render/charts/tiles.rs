//! A number for each combination of several settings, laid out as nested rows and columns.

use itertools::Itertools;

use super::layout::{Chart, Frame, LINE, Legend, widest};
use super::style::{COLOURS, GRID, Symbol};
use crate::render::picture::{Anchor, Colour, Pen, Picture, Text};

/// Between two blocks of columns.
const GAP: f64 = 12.0;

pub struct Tiles {
    /// The names of the settings that make the rows, and of those that make the columns.
    pub row_keys: Vec<String>,
    pub column_keys: Vec<String>,
    /// What the legend calls the three kinds of tile: dark, pale and grey.
    pub kinds: [String; 3],
    pub tiles: Vec<Tile>,
}

pub struct Tile {
    /// Its value of each of the keys.
    pub row: Vec<String>,
    pub column: Vec<String>,
    pub text: String,
    pub kind: usize,
}

fn fill(kind: usize) -> Colour {
    [COLOURS[0], COLOURS[4].tint(0.2), Colour::GREY.tint(0.45)][kind]
}

/// The runs of lines that agree up to a key: the first index of each, its length and its value.
fn runs<'a>(lines: &[&'a Vec<String>], key: usize) -> Vec<(f64, f64, &'a str)> {
    let mut start = 0;
    let run = |run: &[&'a Vec<String>]| {
        start += run.len();
        ((start - run.len()) as f64, run.len() as f64, &*run[0][key])
    };
    lines.chunk_by(|a, b| a[..=key] == b[..=key]).map(run).collect()
}

impl Tiles {
    fn rows(&self) -> Vec<&Vec<String>> {
        self.tiles.iter().map(|tile| &tile.row).unique().collect()
    }

    fn columns(&self) -> Vec<&Vec<String>> {
        self.tiles.iter().map(|tile| &tile.column).sorted().dedup().collect()
    }

    /// The width of the labels of each key of the rows.
    fn label_widths(&self) -> Vec<f64> {
        let width =
            |(key, name)| widest(self.tiles.iter().map(|tile| &tile.row[key]).chain([name])) + 10.0;
        self.row_keys.iter().enumerate().map(width).collect()
    }

    fn beside(&self) -> f64 {
        self.label_widths().iter().sum::<f64>().max(widest(&self.column_keys) + 10.0)
    }

    fn above(&self) -> f64 {
        (LINE + 3.0) * (self.column_keys.len() + 1) as f64
    }

    fn least_tile_width(&self) -> f64 {
        let headings = self.columns().into_iter().filter_map(|column| column.last());
        widest(self.tiles.iter().map(|tile| &tile.text).chain(headings)).max(24.0) + 4.0
    }

    /// Columns that have no room side by side are dealt into blocks, one below another.
    fn blocks(&self, width: f64) -> Vec<Vec<&Vec<String>>> {
        let (columns, room) = (self.columns(), (width - self.beside()) / self.least_tile_width());
        let blocks = columns.len().div_ceil((room as usize).max(1));
        columns.chunks(columns.len().div_ceil(blocks)).map(<[_]>::to_vec).collect()
    }

    fn draw_block(&self, picture: &mut Picture, frame: Frame, columns: &[&Vec<String>]) {
        let rows = self.rows();
        let (left, top) = (frame.left + self.beside(), frame.top + self.above());
        let width = (frame.right - left) / columns.len() as f64;
        let height = (frame.bottom - top) / rows.len() as f64;
        for (key, name) in self.column_keys.iter().enumerate() {
            let y = frame.top + (LINE + 3.0) * (key as f64 + 0.5);
            picture.write(name, (left - 10.0, y), Anchor::End);
            for (start, length, value) in runs(columns, key) {
                let [from, to] = [start, start + length].map(|column| left + width * column);
                picture.write(value, (from.midpoint(to), y), Anchor::Middle);
                let underline = [(from + 3.0, y + 9.0), (to - 3.0, y + 9.0)];
                picture.line(underline, Pen::solid(Colour::GREY, 0.8));
            }
        }
        let mut x = frame.left;
        for ((key, name), label_width) in self.row_keys.iter().enumerate().zip(self.label_widths())
        {
            picture.write(name, (x, top - 10.0), Anchor::Start);
            for (start, _, value) in runs(&rows, key) {
                picture.line([(x, top + height * start), (left, top + height * start)], GRID);
                picture.write(value, (x, top + height * (start + 0.5)), Anchor::Start);
            }
            x += label_width;
        }
        for tile in self.tiles.iter().filter(|tile| columns.contains(&&tile.column)) {
            let index = |lines: &[&Vec<String>], own| {
                lines.iter().position(|line| *line == own).unwrap_or(0) as f64
            };
            let x = left + width * index(columns, &tile.column);
            let y = top + height * index(&rows, &tile.row);
            let colour = fill(tile.kind);
            picture.rectangle((x + 1.0, y + 1.0), (x + width - 1.0, y + height - 1.0), colour);
            let text = Text::new(&tile.text, (x + width / 2.0, y + height / 2.0), Anchor::Middle);
            picture.set(Text { colour: colour.contrast(), ..text });
        }
    }
}

impl Chart for Tiles {
    fn legend(&self) -> Legend {
        let kinds = self.tiles.iter().map(|tile| tile.kind).sorted().dedup();
        kinds.map(|kind| (Symbol::Patch(fill(kind), None), self.kinds[kind].clone())).collect()
    }

    fn least_width(&self) -> f64 {
        self.beside() + self.least_tile_width()
    }

    fn heights(&self, width: f64) -> [f64; 2] {
        let blocks = self.blocks(width).len() as f64;
        [LINE, 25.0].map(|row| blocks * (self.above() + row * self.rows().len() as f64 + GAP) - GAP)
    }

    fn draw(&self, picture: &mut Picture, frame: Frame) {
        let blocks = self.blocks(frame.width());
        let height = (frame.height() + GAP) / blocks.len() as f64;
        for (index, columns) in blocks.iter().enumerate() {
            let top = frame.top + height * index as f64;
            self.draw_block(picture, Frame { top, bottom: top + height - GAP, ..frame }, columns);
        }
    }
}
