//! The engine `random`, and its fast path for whole games.

pub mod player;
pub mod playout;
