//! What knows nothing of the game.

pub mod check;
pub mod conveyor;
pub mod cpu;
pub mod dice;
pub mod disk;
pub mod error;
pub mod input;
pub mod progress;
pub mod stopwatch;
pub mod threads;
