//! Playing a plan, and keeping its games.

pub mod archive;
pub mod bench;
pub mod job;
pub mod lifecycle;
pub mod store;
pub mod tournament;
