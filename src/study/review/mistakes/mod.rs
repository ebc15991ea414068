//! Why an engine or a person loses: the mistakes of every game, by tables or by an engine.

mod job;
mod list;
mod section;
mod sources;
mod summary;
mod verdicts;

pub use job::ReviewJob;
pub use section::section;
pub use verdicts::Judge;
