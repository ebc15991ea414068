//! A single cell in full, and several at a glance.

use std::io::{self, Write};

use super::duel::write_duel;
use super::overview::write_overview;
use crate::results::Findings;
use crate::table::Format;

pub fn write_findings(findings: &Findings, format: Format, to: &mut dyn Write) -> io::Result<()> {
    match findings.plan.cells.len() {
        1 => write_duel(findings, format, to),
        _ => write_overview(findings, format, to),
    }
}
