//! The solver that finds distances, one position at a time.

mod exits;
mod flights;
pub mod plan;
mod retrograde;
