//! A chart with its title, and the numbers in it.

use std::str::FromStr;

use crate::base::error::{Error, Result, bad_input};
use crate::base::input::{Named, number, quoted};
use crate::experiment::metrics::Metric;
use crate::render::charts::{Chart, lay_out};
use crate::render::picture::{TEXT_SIZE, pdf};
use crate::render::table::Table;

pub const MOST_PANELS: usize = 12;
const WIDTH_ON_SCREEN: f64 = 720.0;
const WIDTH_ON_PHONE: f64 = 356.0;
/// In points. Journals ask for 7 to 9.
const TEXT_IN_PRINT: f64 = 8.0;

pub struct Figure {
    /// The stem of its files.
    pub name: String,
    pub title: String,
    pub caption: String,
    /// What makes some of its intervals uncertain, as a clause.
    pub doubt: Option<String>,
    pub chart: Box<dyn Chart>,
    pub data: Table<'static>,
}

impl Figure {
    pub fn with_doubt(self, doubt: Option<String>) -> Self {
        Self { doubt, ..self }
    }

    /// With the metric at the end of its name.
    pub fn named_for(self, metric: Metric) -> Self {
        Self { name: format!("{}-{}", self.name, metric.name()), ..self }
    }

    pub fn file_stem(&self) -> String {
        self.name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-")
    }

    pub fn svg(&self) -> String {
        self.svg_of_width(WIDTH_ON_SCREEN)
    }

    /// Laid out afresh, so that its text keeps its size.
    pub fn svg_for_phone(&self) -> String {
        self.svg_of_width(WIDTH_ON_PHONE)
    }

    fn svg_of_width(&self, width: f64) -> String {
        let width = width.max(self.chart.least_width() + 20.0);
        lay_out(&*self.chart, &self.title, width, None).expect("it may take any height").svg()
    }

    /// The file, and the size of its text in points, which shrinks only if the chart needs the room.
    pub fn pdf(&self, size: PrintSize, has_title: bool) -> (Vec<u8>, f64) {
        let title = if has_title { &self.title } else { "" };
        let mut text_sizes =
            std::iter::successors(Some(TEXT_IN_PRINT), |points| Some(points * 0.97));
        let fitted = text_sizes.find_map(|points| {
            let scale = points / TEXT_SIZE;
            let picture =
                lay_out(&*self.chart, title, size.width / scale, size.height.map(|it| it / scale))?;
            Some((pdf(&[picture], scale, None), points))
        });
        fitted.expect("anything fits with small enough text")
    }
}

/// In points. With no height, a figure takes the one that suits it.
#[derive(Clone, Copy)]
pub struct PrintSize {
    width: f64,
    height: Option<f64>,
}

impl FromStr for PrintSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const UNITS: [(&str, f64); 4] =
            [("mm", 72.0 / 25.4), ("cm", 72.0 / 2.54), ("in", 72.0), ("pt", 1.0)];
        let read = || {
            let text = text.to_lowercase().replace('×', "x");
            let (unit, points) = UNITS.into_iter().find(|(unit, _)| text.trim().ends_with(unit))?;
            let length = |text: &str| {
                let range = 56.0 / points..=3000.0 / points;
                Some(number(text.trim().trim_end_matches(unit), range).ok()? * points)
            };
            Some(match text.split_once('x') {
                Some((width, height)) => {
                    Self { width: length(width)?, height: Some(length(height)?) }
                }
                None => Self { width: length(&text)?, height: None },
            })
        };
        read().ok_or_else(|| {
            bad_input!("expected a width, or a width and a height, from 2 cm to 1 m and with a unit, such as 85mm or 3.3x2.4in, not {}", quoted(text))
        })
    }
}
