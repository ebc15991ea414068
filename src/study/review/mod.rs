//! Why an engine or a person loses: the mistakes of every game, by tables or by an engine.
//!
//! [`ReviewJob`] has [`judging`] judge the games, and sums the verdicts up in two tables.

mod commentary;
mod job;
pub mod judging;
mod mistakes;
mod section;
mod summary;
mod trust;

pub use commentary::Commentary;
pub use job::ReviewJob;
pub use section::answer;
pub use summary::{ReviewRow, digest};
pub use trust::trust;
