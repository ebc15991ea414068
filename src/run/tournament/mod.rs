//! Playing an experiment: seeded pairs on many threads, journalled and tallied in order.

mod players;
mod referee;
mod runner;
mod schedule;
mod scoreboard;

pub use players::Players;
pub use runner::Runner;
pub use scoreboard::GameFiles;
