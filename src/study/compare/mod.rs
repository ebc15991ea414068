//! The difference between two result folders, cell by cell.

mod differences;
mod matching;

pub use differences::compare;
