//! Playing a plan, and keeping its games.

pub mod archive;
pub mod bench;
pub mod lifecycle;
pub mod store;
pub mod tournament;
