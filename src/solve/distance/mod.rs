//! The solver that finds distances, one position at a time.

mod best_quiet;
mod exits;
mod flights;
pub mod plan;
pub mod quiet_turns;
mod retrograde;
mod three_pieces;
