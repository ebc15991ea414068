//! How often the engines of a run throw away a win or a draw, going by solved tables.

mod course;
mod course_section;
mod endgames;
mod figures;
mod games;
mod job;
mod parity;
mod rates;
mod section;
mod series;

pub use course_section::{course_section, course_section_of};
pub use job::BlunderJob;
pub use rates::{BlunderRow, labelled, overview};
pub use section::{section, section_of};
