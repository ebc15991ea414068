//! Our own methods, measured by simulation against a known truth.

mod case;
mod leagues;
mod made_up_games;
mod nearly_level;
mod section;
mod simulate;
mod studies;
mod sweep;
mod usual;
mod worst;

pub use section::section;
pub use simulate::{CalibrationRow, REPEATS, calibrate};
pub use worst::worst_cases;
