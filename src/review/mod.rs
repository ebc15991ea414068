//! Judging play: an engine's opinion of one game, and a run's blunders by solved tables.

pub mod blunders;
mod commentary;

pub use commentary::Commentary;
