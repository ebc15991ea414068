//! How often the engines of a run throw away a win or a draw, going by solved tables.
//!
//! Their games are judged as for `review`, and they are set endgames as in an `exam`.

mod course;
mod endgames;
mod games;
mod job;
mod parity;
mod rates;
mod section;

pub use course::{CourseRow, course_section_of};
pub use job::{BlunderJob, Blunders};
pub use parity::ParityRow;
pub use rates::{BlunderRow, labelled, overview};
pub use section::section_of;
