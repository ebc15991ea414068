//! Why an engine or a person loses: the mistakes of every game, by tables or by an engine.

mod job;
mod list;
mod section;
mod summary;
mod trust;

pub use job::ReviewJob;
pub use section::{answer, section};
pub use summary::digest;
pub use trust::trust;
