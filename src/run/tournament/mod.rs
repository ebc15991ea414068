//! Playing an experiment: seeded pairs on many threads, journalled and tallied in order.

mod players;
mod referee;
mod rounds;
mod runner;
mod schedule;
mod scoreboard;
mod steps;

pub use players::Players;
pub use runner::Runner;
pub use scoreboard::GameFiles;
pub use steps::Steps;
