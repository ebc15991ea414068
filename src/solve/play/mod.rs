//! What the tables say of a game as it stands: its value, those of its turns, and the way to win it.

pub mod probe;
mod repetition;
mod turns;
pub mod valued;
mod ways;
