//! Tuning an engine's numeric settings by SPSA, and then measuring the gain on fresh games.

mod job;
mod parameter;
mod request;
mod section;
mod spsa;
mod store;
mod workers;

pub use job::{TuningEnd, TuningResult};
pub use parameter::Parameter;
pub use request::TuningRequest;
pub use section::{KEEPS_THE_GIVEN, digest, sections};
pub use store::{PathRow, TUNED};
