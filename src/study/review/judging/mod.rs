//! The one pass over a set of games that `review` and `blunders` share. A [`Judge`] judges every
//! game of a [`GameSource`], and each command adds those to [`Sums`] and makes its rows from them.

mod course;
pub mod deciding;
mod engine_judge;
mod hindsight;
mod judge;
mod metrics;
mod source;
mod sums;
mod turn_values;

pub use course::{CourseMetric, Milestone};
#[cfg(feature = "web")]
pub use engine_judge::{Appraiser, Opinion};
pub use engine_judge::{EngineJudge, judges_in_points, usual_judge};
pub use judge::{Judge, JudgedGame, JudgedTurn, TABLES};
pub use metrics::{BlunderMetric, Measure, ReviewMetric, STAKES, Span, unit_of_metric};
pub use source::{GameSource, PlayedGame, variant_of};
pub use sums::Sums;
pub use turn_values::{TurnValues, tables_for};
