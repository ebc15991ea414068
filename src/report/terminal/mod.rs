//! What a run prints: percentages, rounded to what their intervals support.

mod duel;
mod findings;

mod warnings;

pub use findings::{write_findings, write_reasons};
pub use warnings::warnings;
