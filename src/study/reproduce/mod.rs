//! The main job: the built-in experiments, and a verdict on every published claim.

mod built_in;
pub mod calibration;
mod catalogue;
mod exact;
mod explanations;
mod fitting;
mod full_run;
mod job;
mod meaning;
mod methods;
mod multiverse;
mod page;
mod parity;
mod solved;
mod truth;
mod verdicts;

pub use built_in::Sizing;
pub use catalogue::catalogue;
pub use explanations::ExplanationRow;
pub use job::{ReproduceJob, Reproduction};
pub use methods::methods;
pub use page::page;
pub use verdicts::write_verdicts;
