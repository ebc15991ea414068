//! Why an engine or a person loses: the mistakes of every game, by tables or by an engine.

mod job;
mod list;
mod section;
mod summary;

pub use job::ReviewJob;
pub use section::section;
