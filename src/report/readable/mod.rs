//! Results for people: percentages, rounded to what their intervals support.

mod duel;
mod numbers;
mod overview;
mod verdicts;

pub use numbers::{percent, thousands, with_interval};
pub use verdicts::write_verdicts;

/// A single cell in full, and several at a glance.
pub fn write_findings(
    findings: &crate::claims::Findings,
    format: super::Format,
    to: &mut dyn std::io::Write,
) -> std::io::Result<()> {
    match findings.plan.cells.len() {
        1 => duel::write_duel(findings, format, to),
        _ => overview::write_overview(findings, format, to),
    }
}
