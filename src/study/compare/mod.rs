//! The difference between two result folders, cell by cell.

mod differences;
mod matching;
mod settings;

pub use differences::compare;
