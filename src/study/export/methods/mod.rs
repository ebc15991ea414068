//! A paragraph on how a folder's results came about, to paste into a paper.

mod games;
mod jobs;
mod paragraph;

pub use jobs::methods_of;
pub use paragraph::METHODS;
