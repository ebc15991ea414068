//! Judging play: an engine's opinion of one game, a run's blunders, and why an engine loses.

pub mod blunders;
mod commentary;
pub mod mistakes;
mod played;
mod trial;

pub use commentary::Commentary;
