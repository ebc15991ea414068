//! The difference between two result folders, cell by cell.

mod differences;
mod matching;
mod rated;
mod settings;

pub use differences::compare;
