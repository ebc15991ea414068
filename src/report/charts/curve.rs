//! A specification curve: estimates in rising order, over a grid that shows the settings of each.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{
    COLOURS, ChartAxis, FAINT, GREY, INK, LETTER_WIDTH, MARGIN, Mark, WIDTH, canvas, dashed, font,
    pixel, write,
};
use crate::stats::Interval;

const CURVE_HEIGHT: i32 = 250;
const ROW_HEIGHT: i32 = 18;

pub struct Curve {
    pub title: String,
    pub axis: ChartAxis,
    pub across: &'static str,
    /// The three kinds of point.
    pub kinds: [&'static str; 3],
    /// The rows of the grid.
    pub settings: Vec<String>,
    pub points: Vec<CurvePoint>,
}

pub struct CurvePoint {
    pub value: f64,
    pub interval: Option<Interval>,
    pub kind: usize,
    /// Its rows in the grid.
    pub settings: Vec<usize>,
}

impl Curve {
    pub fn svg(&self) -> String {
        let colours = [COLOURS[0], GREY, COLOURS[1]];
        let keys = [Mark::Diamond(colours[0]), Mark::Ring(colours[1]), Mark::Dot(colours[2])];
        let legend: Vec<_> = self.kinds.map(str::to_owned).into_iter().zip(keys).collect();
        let left =
            LETTER_WIDTH * self.settings.iter().map(|s| s.len() as i32).max().unwrap_or(0).max(9);
        let grid_height = ROW_HEIGHT * self.settings.len() as i32;
        let ends =
            self.points.iter().flat_map(|p| p.interval.map_or([p.value; 2], |i| [i.low, i.high]));
        let (up, count) = (self.axis.range(ends), self.points.len() as f64);

        canvas(&self.title, &legend, CURVE_HEIGHT + grid_height + 44, |area| {
            let top = area.split_vertically(CURVE_HEIGHT).0;
            let mut chart = (ChartBuilder::on(&top)
                .margin_right(MARGIN)
                .margin_left(MARGIN + left - 70)
                .margin_top(6))
            .y_label_area_size(70)
            .build_cartesian_2d(0.0..count, up)?;
            (chart
                .configure_mesh()
                .disable_x_mesh()
                .disable_x_axis()
                .max_light_lines(0)
                .y_labels(6))
            .bold_line_style(FAINT)
            .label_style(font())
            .y_label_formatter(&|&place| self.axis.tick(place))
            .y_desc(&self.axis.label)
            .draw()?;
            self.axis.guides.iter().try_for_each(|&y| dashed(&mut chart, (0.0, y), (count, y)))?;

            let row_y = |row: usize| CURVE_HEIGHT + 16 + ROW_HEIGHT * row as i32;
            for (row, name) in self.settings.iter().enumerate() {
                write(area, name, (MARGIN + left - 6, row_y(row)), HPos::Right)?;
                area.draw(&PathElement::new(
                    [(MARGIN + left, row_y(row)), (WIDTH - MARGIN, row_y(row))],
                    FAINT,
                ))?;
            }
            for (index, point) in self.points.iter().enumerate() {
                let at = |value: f64| pixel(area, &chart, (index as f64 + 0.5, value));
                let (x, colour) = (at(point.value).0, colours[point.kind]);
                if let Some(Interval { low, high }) = point.interval {
                    area.draw(&PathElement::new([at(low), at(high)], colour.mix(0.6)))?;
                }
                keys[point.kind].draw_sized(
                    area,
                    at(point.value),
                    if count < 60.0 { 5 } else { 3 },
                )?;
                for y in point.settings.iter().map(|&row| row_y(row)) {
                    area.draw(&Rectangle::new([(x - 1, y - 5), (x + 1, y + 5)], INK.filled()))?;
                }
            }
            write(
                area,
                self.across,
                ((WIDTH + left) / 2, row_y(self.settings.len()) + 8),
                HPos::Center,
            )
        })
    }
}
