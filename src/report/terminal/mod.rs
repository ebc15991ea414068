//! What a run prints: percentages, rounded to what their intervals support.

mod duel;
mod findings;
mod overview;
mod warnings;

pub use findings::write_findings;
pub use warnings::warnings;
