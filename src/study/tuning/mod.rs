//! Tuning by self-play: any engine's numeric settings by SPSA, with a match that measures the gain on
//! fresh games, or the weights of v3.

mod job;
mod last_match;
mod parameter;
mod request;
mod section;
mod spsa;
mod subject;
mod weights;

pub use job::{TUNED, TuningEnd};
pub use last_match::TuningResult;
pub use parameter::Parameter;
pub use request::TuningRequest;
pub use section::{KEEPS_THE_GIVEN, digest};
pub use spsa::PathRow;
pub use weights::WeightsJob;
