//! The same positions with known true values, set to any engine.

mod examiner;
mod job;
mod making;
mod questions;
mod rows;
mod section;

pub use examiner::Examiner;
pub use job::ExamJob;
pub use making::make_questions;
pub use questions::{Question, Questions};
pub use rows::ExamRow;
pub use section::{conclusion, digest};
