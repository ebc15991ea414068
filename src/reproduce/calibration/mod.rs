//! Our own methods, measured by simulation against a known truth.

mod cases;
mod simulate;
mod world;

pub use simulate::{CalibrationRow, REPEATS, calibrate, digest};
