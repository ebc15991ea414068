//! Judging play: an engine's opinion of one game, a run's blunders, and why an engine loses.

pub mod blunders;
mod commentary;
mod judging;
pub mod mistakes;

pub use commentary::Commentary;
#[cfg(feature = "web")]
pub use judging::deciding::{Bearing, deciding};
pub use judging::{
    EngineJudge, GameSource, Judge, PlayedGame, Span, TurnValues, tables_for, unit_of_metric,
    usual_judge,
};
