//! Whether a folder's tables are still as long as they were written.

use std::path::Path;

use super::manifest::Manifest;
use crate::base::error::{Result, bad_input};
use crate::base::input::Named;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::{ClaimRow, ContrastRow, SummaryRow};
use crate::render::table::{FileRow, count_whole_rows};

/// Refuses by name a table that is missing or cut short.
pub fn check_tables(folder: &Path, manifest: &Manifest) -> Result<()> {
    let plan = &manifest.experiment;
    // An earlier release stored no counts, but these follow from the plan.
    let last_metric = if manifest.kind.played_its_games() {
        Metric::FirstShooterWin
    } else {
        Metric::NormalizedElo
    };
    let implied = [
        (SummaryRow::FILE, Some(("metric", last_metric.name())), plan.cells.len()),
        (ClaimRow::FILE, None, plan.claims.len()),
        (ContrastRow::FILE, None, plan.contrasts.len()),
    ];
    let implied = implied.into_iter().filter(|it| it.2 > 0 && !manifest.rows.contains_key(it.0));
    let stored = manifest.rows.iter().map(|(name, &rows)| (&**name, None, rows as usize));
    for (name, condition, expected) in stored.chain(implied) {
        let path = folder.join(name);
        let fault = match path.exists() {
            false => "is missing",
            true if count_whole_rows(&path, condition)? < expected => "is cut short",
            true => continue,
        };
        return Err(bad_input!(
            "{} {fault}: write it again with the command that made it, and --resume if that takes it",
            path.display()
        ));
    }
    Ok(())
}
