//! Our own methods, measured by simulation against a known truth.

mod cases;
mod ladder;
mod leagues;
mod section;
mod simulate;
mod studies;

pub use section::{section, worst_cases};
pub use simulate::{CalibrationRow, REPEATS, calibrate};
