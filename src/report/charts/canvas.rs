//! What all charts share: the page, the colours, the lettering and the axes.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::table::printable;

pub const WIDTH: i32 = 720;
pub const MARGIN: i32 = 14;
const FONT_SIZE: i32 = 17;
/// Generous, because the reader's browser chooses the font.
pub const LETTER_WIDTH: i32 = 8;

/// The palette of Okabe and Ito, which colour-blind readers can tell apart, then three of Tol's.
pub const COLOURS: [RGBColor; 11] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
    RGBColor(204, 121, 167),
    RGBColor(240, 228, 66),
    RGBColor(0, 0, 0),
    RGBColor(153, 153, 153),
    RGBColor(51, 34, 136),
    RGBColor(136, 34, 85),
];
pub const INK: RGBColor = RGBColor(34, 34, 34);
pub const GREY: RGBColor = RGBColor(120, 120, 120);
pub const FAINT: RGBColor = RGBColor(228, 228, 228);

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Chart<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

#[derive(Clone)]
pub struct ChartAxis {
    pub label: String,
    /// Its values are fractions, to be shown as percentages.
    pub is_share: bool,
    /// Its values are to be spaced by their logarithms.
    pub is_logarithmic: bool,
    /// Where dashed lines are drawn.
    pub guides: Vec<f64>,
}

impl ChartAxis {
    pub fn new(label: impl Into<String>, is_share: bool) -> Self {
        Self { label: label.into(), is_share, is_logarithmic: false, guides: Vec::new() }
    }

    pub fn guided(self, guide: f64) -> Self {
        Self { guides: vec![guide], ..self }
    }

    pub(super) fn place(&self, value: f64) -> f64 {
        if self.is_logarithmic { value.log10() } else { value }
    }

    pub(super) fn tick(&self, place: f64) -> String {
        let round = |value: f64| (value * 1e6).round() / 1e6 + 0.0;
        match self {
            Self { is_share: true, .. } => format!("{}%", round(100.0 * place)),
            Self { is_logarithmic: true, .. } if round(place).fract() != 0.0 => String::new(),
            Self { is_logarithmic: true, .. } => round(10f64.powf(place)).to_string(),
            _ => round(place).to_string(),
        }
    }

    /// A range with a little room around the finite values and the guides.
    pub(super) fn range(&self, values: impl Iterator<Item = f64>) -> Range<f64> {
        let places = values.chain(self.guides.iter().copied()).map(|value| self.place(value));
        let (low, high) = (places.filter(|place| place.is_finite()))
            .fold((f64::MAX, f64::MIN), |(low, high), place| (low.min(place), high.max(place)));
        match high - low {
            ..0.0 => 0.0..1.0,
            ..1e-9 => low - 0.5..high + 0.5,
            span => low - span / 25.0..high + span / 25.0,
        }
    }
}

/// An SVG with a title and a legend on top, and `height` below them for `draw` to fill.
pub fn canvas(
    title: &str,
    legend: &[(String, Mark)],
    height: i32,
    draw: impl FnOnce(&Area) -> Drawn,
) -> String {
    let (mut places, mut at) = (Vec::new(), (MARGIN, 48));
    for (name, _) in legend {
        let width = 36 + LETTER_WIDTH * name.chars().count() as i32;
        if at.0 > MARGIN && at.0 + width > WIDTH {
            at = (MARGIN, at.1 + 21);
        }
        places.push(at);
        at.0 += width;
    }
    let top = if legend.is_empty() { 40 } else { at.1 + 18 };
    let mut svg = String::new();
    let paint = |page: Area| {
        page.fill(&WHITE)?;
        let bold = ("sans-serif", FONT_SIZE + 3, FontStyle::Bold).into_font().color(&INK);
        page.draw_text(
            &shortened(title, 72),
            &bold.pos(Pos::new(HPos::Left, VPos::Center)),
            (MARGIN, 20),
        )?;
        for ((name, key), (x, y)) in legend.iter().zip(places) {
            key.draw(&page, (x + 8, y))?;
            write(&page, name, (x + 22, y), HPos::Left)?;
        }
        draw(&page.margin(top, 0, 0, 0))?;
        page.present()
    };
    let page = SVGBackend::with_string(&mut svg, (WIDTH as u32, (top + height) as u32));
    paint(page.into_drawing_area()).expect("drawing into a string cannot fail");
    svg
}

/// A mark, in a legend or a chart. Shapes differ as well as colours.
#[derive(Clone, Copy)]
pub enum Mark {
    Dot(RGBColor),
    Ring(RGBColor),
    Diamond(RGBColor),
    Patch(RGBColor),
}

impl Mark {
    pub fn draw(self, area: &Area, (x, y): (i32, i32)) -> Drawn {
        self.draw_sized(area, (x, y), 5)
    }

    pub fn draw_sized(self, area: &Area, (x, y): (i32, i32), size: i32) -> Drawn {
        let reach = size + size / 3;
        match self {
            Self::Dot(colour) => area.draw(&Circle::new((x, y), size, colour.filled())),
            Self::Ring(colour) => area.draw(&Circle::new((x, y), size, colour.stroke_width(1))),
            Self::Diamond(colour) => area.draw(&Polygon::new(
                [(x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)],
                colour,
            )),
            Self::Patch(colour) => {
                area.draw(&Rectangle::new([(x - 8, y - 6), (x + 8, y + 6)], colour.filled()))
            }
        }
    }
}

pub fn font() -> TextStyle<'static> {
    ("sans-serif", FONT_SIZE).into_font().color(&INK)
}

pub fn write(area: &Area, text: &str, at: (i32, i32), side: HPos) -> Drawn {
    area.draw_text(&shortened(text, 88), &font().pos(Pos::new(side, VPos::Center)), at)
}

fn shortened(text: &str, letters: usize) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], " ");
    if text.chars().count() <= letters {
        text
    } else {
        text.chars().take(letters - 1).chain(['…']).collect()
    }
}

/// A point of a chart, in the pixels of the area that holds it.
pub fn pixel(area: &Area, chart: &Chart, point: (f64, f64)) -> (i32, i32) {
    let ((x, y), (left, top)) = (chart.backend_coord(&point), area.get_base_pixel());
    (x - left, y - top)
}

pub fn dashed(chart: &mut Chart, from: (f64, f64), to: (f64, f64)) -> Drawn {
    chart.draw_series(DashedLineSeries::new([from, to], 5, 4, GREY.stroke_width(1))).map(|_| ())
}

/// A chart of labelled rows over one axis. Long labels stand above their rows, not beside them.
pub struct RowLayout {
    label_width: i32,
    row_height: i32,
    count: usize,
}

impl RowLayout {
    pub fn new<'a>(labels: impl ExactSizeIterator<Item = &'a String>) -> Self {
        let (count, longest) =
            (labels.len(), labels.map(|label| label.chars().count()).max().unwrap_or(0));
        match longest {
            ..=36 => Self { label_width: LETTER_WIDTH * longest as i32 + 8, row_height: 28, count },
            _ => Self { label_width: 0, row_height: 44, count },
        }
    }

    pub fn height(&self) -> i32 {
        self.row_height * self.count as i32 + 58
    }

    /// Draws the axis, and leaves `right` pixels free beside the rows.
    pub fn chart<'a, 'b>(
        &self,
        area: &'a Area<'b>,
        axis: &ChartAxis,
        range: Range<f64>,
        right: i32,
    ) -> Drawn<Chart<'a, 'b>> {
        let rows = self.count as f64;
        let mut chart = (ChartBuilder::on(area).margin_left(MARGIN + 6 + self.label_width))
            .margin_right(MARGIN + 14 + right)
            .margin_bottom(6)
            .x_label_area_size(52)
            .build_cartesian_2d(range, 0.0..rows)?;
        (chart.configure_mesh().disable_y_mesh().disable_y_axis().x_labels(7).max_light_lines(0))
            .bold_line_style(FAINT)
            .label_style(font())
            .x_label_formatter(&|&place| axis.tick(place))
            .x_desc(printable(&axis.label))
            .draw()?;
        axis.guides.iter().try_for_each(|&x| dashed(&mut chart, (x, 0.0), (x, rows)))?;
        Ok(chart)
    }

    /// Writes a row's label, and gives the height of its marks in pixels.
    pub fn label(&self, area: &Area, row: usize, label: &str) -> Drawn<i32> {
        let middle = self.row_height * row as i32 + self.row_height / 2;
        if self.label_width > 0 {
            return write(area, label, (MARGIN + self.label_width - 4, middle), HPos::Right)
                .map(|()| middle);
        }
        let top = middle - self.row_height / 2;
        area.draw(&PathElement::new([(MARGIN, top), (WIDTH - MARGIN, top)], FAINT))?;
        write(area, label, (MARGIN + 8, middle - 10), HPos::Left).map(|()| middle + 10)
    }
}
