//! Tuning an engine's numeric settings by SPSA, and then measuring the gain on fresh games.

mod job;
mod parameter;
mod section;
mod spsa;
mod store;
mod workers;

pub use job::{Tuning, TuningEnd};
pub use parameter::Parameter;
pub use section::{digest, sections};
pub use store::{PathRow, TUNED};
