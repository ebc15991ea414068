//! What every kind of job does with its folder: look, decide, work beside the old results, and put the
//! new in their place at the end.
//!
//! A kind of job says what it is in [`Job`](super::store::Job), and so gets resuming and `--force`.

mod booking;
mod decision;
mod open_job;
mod refusal;

pub use booking::{Booking, check_is_same_solve};
pub use decision::{Action, IfOccupied};
pub use open_job::{OpenJob, timings};
