//! `course.csv`: how the true value moves in the course of whole games.

use serde::{Deserialize, Serialize};

use crate::engine::PlayerName;
use crate::game::VariantName;
use crate::render::table::{Bounds, file_row};
use crate::stats::Method;
use crate::study::review::judging::CourseMetric;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CourseRow {
    pub cell: String,
    pub variant: VariantName,
    pub a: PlayerName,
    pub b: PlayerName,
    pub turn: Option<usize>,
    pub metric: CourseMetric,
    pub count: Option<u64>,
    pub total: u64,
    pub bounds: Bounds,
    pub confidence: f64,
    pub method: Method,
}
file_row!(CourseRow, "course.csv");
