//! What a run prints: percentages, rounded to what their intervals support.

mod findings;
mod head_to_head;

pub use findings::{write_findings, write_reasons};
