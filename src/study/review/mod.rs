//! Why an engine or a person loses: the mistakes of every game, by tables or by an engine.
//!
//! [`ReviewJob`] has [`judging`] judge the games, and sums the verdicts up in tables.

mod cited;
mod commentary;
mod job;
pub mod judging;
mod mistakes;
mod section;
mod summary;
mod trust;
mod view;

pub use commentary::Commentary;
pub use job::ReviewJob;
pub use summary::ReviewRow;
pub use trust::trust;
pub use view::ReviewView;
