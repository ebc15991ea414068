//! Whole jobs, from their input to a finished folder.

pub mod analyze;
pub mod bench;
pub mod blunders;
pub mod bout;
mod builtin;
pub mod calibration;
pub mod dry_run;
pub mod library;
pub mod merge;
pub mod openings;
pub mod report;
pub mod reproduce;
pub mod review;
pub mod run;
pub mod serve;
mod sitting;
pub mod solving;
pub mod tune;
pub mod verify;

pub use sitting::{Destination, IfOccupied};
