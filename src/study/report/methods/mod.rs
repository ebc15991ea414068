//! A paragraph on how a folder's results came about, to paste into a paper.

mod analysis;
mod command_line;
pub mod games;
mod paragraph;

pub use command_line::CommandLine;
pub use paragraph::{METHODS, Methods};
