//! The solver that finds distances, one position at a time.

mod exits;
mod flights;
mod news;
pub mod plan;
mod retrograde;
