//! Whole pairs on disk as they finish. Resuming and merging replay them through the same
//! scoreboard as fresh games, which is why they give the same bytes. Other jobs keep the results of
//! their steps in the same blocks.

mod block;
mod file;
mod merge;

pub use block::CellKey;
pub use file::{JOURNAL, Journal};
