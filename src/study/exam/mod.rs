//! The same positions with known true values, set to any engine.

mod digest;
mod job;
mod making;
mod questions;
mod rows;
mod section;

pub use digest::{conclusion, digest};
pub use job::ExamJob;
pub use making::make_questions;
pub use questions::Questions;
pub use rows::ExamRow;
pub use section::section;
