//! Our own methods, measured by simulation against a known truth.

mod cases;
mod section;
mod simulate;
mod world;

pub use section::section;
pub use simulate::{CalibrationRow, REPEATS, calibrate};
