//! A number for each row and column, on a shade that darkens as it grows.

use itertools::Itertools;

use super::layout::{Chart, Frame, LINE, Legend, widest, write_lines};
use super::style::Symbol;
use crate::render::picture::{Anchor, Colour, Picture, TEXT_SIZE, Text, wrap};
use crate::render::table::{Bounds, Unit};

/// One hue, as two would look alike in grey.
const DARKEST: Colour = Colour([8, 72, 135]);
const GAP: f64 = 16.0;
const WIDEST_TILE: f64 = 76.0;
const MARK: &str = "*";

pub struct HeatMap {
    pub unit: Unit,
    /// The values of the lightest and the darkest shade.
    pub range: [f64; 2],
    /// A tile is marked if its interval includes this value, which the legend calls so.
    pub even: Option<(f64, String)>,
    pub panels: Vec<HeatPanel>,
}

pub struct HeatPanel {
    pub title: String,
    pub rows: Vec<String>,
    /// What stands above the labels of the columns.
    pub heading: String,
    pub columns: Vec<String>,
    pub tiles: Vec<HeatTile>,
}

pub struct HeatTile {
    pub row: usize,
    pub column: usize,
    pub bounds: Bounds,
}

/// A panel, or as many of its columns as have room side by side.
struct Block<'a> {
    panel: &'a HeatPanel,
    first_column: usize,
    labels: &'a [String],
    title: Vec<String>,
    width: f64,
}

impl HeatPanel {
    fn beside(&self) -> f64 {
        widest(&self.rows) + 8.0
    }
}

impl Block<'_> {
    fn tile_width(&self) -> f64 {
        ((self.width - self.panel.beside()) / self.labels.len() as f64).min(WIDEST_TILE)
    }

    fn has_turned_labels(&self) -> bool {
        widest(self.labels) + 6.0 > self.tile_width()
    }

    /// The height of all that stands above the tiles.
    fn above(&self) -> f64 {
        let labels = if self.has_turned_labels() { widest(self.labels) + 8.0 } else { LINE };
        LINE * (self.title.len() + 1) as f64 + labels
    }

    fn draw_labels(&self, picture: &mut Picture, (left, top): (f64, f64), tile_height: f64) {
        write_lines(picture, &self.title, (left, top + LINE / 2.0), Anchor::Start);
        let (tiles_left, tiles_top) = (left + self.panel.beside(), top + self.above());
        let heading = &self.panel.heading;
        let x = tiles_left.min(left + self.width - widest([heading]));
        let y = top + LINE * (self.title.len() as f64 + 0.5);
        picture.set(Text { colour: Colour::GREY, ..Text::new(heading, (x, y), Anchor::Start) });
        for (column, label) in self.labels.iter().enumerate() {
            let x = tiles_left + self.tile_width() * (column as f64 + 0.5);
            picture.set(match self.has_turned_labels() {
                true => Text {
                    is_turned: true,
                    ..Text::new(label, (x, tiles_top - 4.0), Anchor::Start)
                },
                false => Text::new(label, (x, tiles_top - LINE / 2.0), Anchor::Middle),
            });
        }
        for (row, label) in self.panel.rows.iter().enumerate() {
            let y = tiles_top + tile_height * (row as f64 + 0.5);
            picture.write(label, (tiles_left - 6.0, y), Anchor::End);
        }
    }
}

impl HeatMap {
    pub fn is_marked(&self, bounds: Bounds) -> Option<bool> {
        Some(bounds.interval()?.contains(self.even.as_ref()?.0))
    }

    fn bounds(&self) -> impl Iterator<Item = Bounds> {
        self.panels.iter().flat_map(|panel| &panel.tiles).map(|tile| tile.bounds)
    }

    fn number(&self, value: f64) -> String {
        let [least, most] = self.range.map(|end| end * self.unit.scale());
        let decimals = usize::from(most - least < 10.0);
        let text = format!("{:.decimals$}", value * self.unit.scale());
        let minus = if text.parse() == Ok(0.0) { "" } else { "−" };
        text.replace('-', minus).replace("inf", "∞")
    }

    fn text(&self, bounds: Bounds) -> String {
        let number = bounds.estimate.map(|value| self.number(value)).unwrap_or_default();
        match self.is_marked(bounds) {
            _ if bounds.low.is_none() => format!("({number})"),
            Some(true) => number + MARK,
            _ => number,
        }
    }

    fn shade(&self, value: f64) -> Colour {
        let [least, most] = self.range;
        let place = if most > least { (value - least) / (most - least) } else { 0.0 };
        DARKEST.tint(0.05 + 0.95 * place.clamp(0.0, 1.0))
    }

    fn least_tile_width(&self) -> f64 {
        widest(self.bounds().map(|bounds| self.text(bounds))).max(LINE) + 5.0
    }

    /// The blocks, in lines of as many as stand side by side.
    fn lines(&self, width: f64) -> Vec<Vec<Block<'_>>> {
        let tile = self.least_tile_width();
        let half = (width - GAP) / 2.0;
        let fits_half =
            |panel: &HeatPanel| panel.beside() + tile * panel.columns.len() as f64 <= half;
        let are_in_twos = self.panels.len() > 1 && self.panels.iter().all(fits_half);
        let (across, width) = if are_in_twos { (2, half) } else { (1, width) };
        let blocks = self.panels.iter().flat_map(|panel| {
            let room = (((width - panel.beside()) / tile) as usize).max(1);
            let each = panel.columns.len().div_ceil(panel.columns.len().div_ceil(room));
            panel.columns.chunks(each).enumerate().map(move |(index, labels)| Block {
                panel,
                first_column: index * each,
                labels,
                title: wrap(&panel.title, TEXT_SIZE, width),
                width,
            })
        });
        blocks.chunks(across).into_iter().map(Iterator::collect).collect()
    }

    fn draw_tiles(
        &self,
        picture: &mut Picture,
        block: &Block,
        (left, top): (f64, f64),
        height: f64,
    ) {
        let (left, top, width) =
            (left + block.panel.beside(), top + block.above(), block.tile_width());
        let columns = block.first_column..block.first_column + block.labels.len();
        for tile in block.panel.tiles.iter().filter(|tile| columns.contains(&tile.column)) {
            let x = left + width * (tile.column - columns.start) as f64;
            let y = top + height * tile.row as f64;
            let shade = self.shade(tile.bounds.estimate.unwrap_or_default());
            picture.rectangle((x + 0.5, y + 0.5), (x + width - 0.5, y + height - 0.5), shade);
            let middle = (x + width / 2.0, y + height / 2.0);
            let text = Text::new(&self.text(tile.bounds), middle, Anchor::Middle);
            picture.set(Text { colour: shade.contrast(), ..text });
        }
    }
}

/// That of a line of blocks, with the gap below it.
fn height_of(line: &[Block], tile_height: f64) -> f64 {
    let height = |block: &Block| block.above() + tile_height * block.panel.rows.len() as f64;
    line.iter().map(height).fold(0.0, f64::max) + GAP
}

fn whole_height(lines: &[Vec<Block>], tile_height: f64) -> f64 {
    lines.iter().map(|line| height_of(line, tile_height)).sum::<f64>() - GAP
}

impl Chart for HeatMap {
    fn legend(&self) -> Legend {
        let [least, most] = self.range;
        let shade = |value| {
            (Symbol::Patch(self.shade(value), None), self.number(value) + self.unit.suffix())
        };
        let mut legend: Legend = [least, least.midpoint(most), most].map(shade).into();
        legend.dedup_by(|a, b| a.1 == b.1);
        if let Some((_, even)) = &self.even
            && self.bounds().any(|bounds| self.is_marked(bounds) == Some(true))
        {
            legend.push((Symbol::Letters(MARK), even.clone()));
        }
        if self.bounds().any(|bounds| bounds.low.is_none()) {
            legend.push((Symbol::Letters("( )"), "no interval".into()));
        }
        legend
    }

    fn least_width(&self) -> f64 {
        let beside = self.panels.iter().map(HeatPanel::beside).fold(0.0, f64::max);
        (beside + 2.0 * self.least_tile_width()).max(200.0)
    }

    fn heights(&self, width: f64) -> [f64; 2] {
        let lines = self.lines(width);
        [LINE, 26.0].map(|tile_height| whole_height(&lines, tile_height))
    }

    fn draw(&self, picture: &mut Picture, frame: Frame) {
        let lines = self.lines(frame.width());
        let labels = whole_height(&lines, 0.0);
        let rows = whole_height(&lines, LINE) - labels;
        let tile_height = (LINE * (frame.height() - labels) / rows).min(WIDEST_TILE);
        let mut top = frame.top;
        for line in &lines {
            for (index, block) in line.iter().enumerate() {
                let corner = (frame.left + (block.width + GAP) * index as f64, top);
                block.draw_labels(picture, corner, tile_height);
                self.draw_tiles(picture, block, corner, tile_height);
            }
            top += height_of(line, tile_height);
        }
    }
}
