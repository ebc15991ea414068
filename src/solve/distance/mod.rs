//! The solver that finds distances, one position at a time.

mod exits;
pub mod plan;
mod retrograde;
