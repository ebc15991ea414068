//! Whole pairs on disk as they finish. Resuming and merging replay them through the same
//! scoreboard as fresh games, which is why they give the same bytes.

mod block;
mod file;
mod merge;

pub use block::CellKey;
pub use file::Journal;
