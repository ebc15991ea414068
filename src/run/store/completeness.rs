//! Whether a folder's tables are still as long as they were written.

use std::path::Path;

use super::folder::{FORFEITS, TURNS};
use super::games_format::is_games_file;
use super::manifest::Manifest;
use super::reading::read_manifest;
use crate::base::error::{Result, bad_input};
use crate::base::input::Named;
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::{ClaimRow, ContrastRow, PairsRow, SummaryRow};
use crate::render::table::{FileRow, count_whole_rows, each_row};

/// How many rows a table must have, of those with a value in a column if one is given.
type Length = (u64, Option<(&'static str, &'static str)>);

/// Refuses by name a table that a report reads, if it is missing or cut short.
pub fn check_tables(folder: &Path, manifest: &Manifest) -> Result<()> {
    let is_read =
        |name: &&String| !name.starts_with("figures/") && !is_games_file(name) && *name != FORFEITS;
    manifest.files.iter().filter(is_read).try_for_each(|name| check(folder, manifest, name))
}

/// The same for one file, if it is a run's.
pub fn check_table(path: &Path) -> Result<()> {
    owner(path).map_or(Ok(()), |(folder, manifest, name)| check(folder, &manifest, &name))
}

/// How many rows a file was written with, if it is a run's.
pub fn listed_rows(path: &Path) -> Option<u64> {
    let (folder, manifest, name) = owner(path)?;
    length(folder, &manifest, &name).map(|length| length.0)
}

/// The folder whose manifest lists a file, and its name there.
fn owner(path: &Path) -> Option<(&Path, Manifest, String)> {
    path.ancestors().skip(1).take(2).find_map(|folder| {
        let (manifest, inside) = (read_manifest(folder).ok()??, path.strip_prefix(folder).ok()?);
        let name = manifest.files.iter().find(|name| inside == Path::new(name))?.clone();
        Some((folder, manifest, name))
    })
}

fn check(folder: &Path, manifest: &Manifest, name: &str) -> Result<()> {
    let (path, Some((rows, condition))) = (folder.join(name), length(folder, manifest, name))
    else {
        return Ok(());
    };
    let fault = match path.exists() {
        false => "is missing",
        true if (count_whole_rows(&path, condition)? as u64) < rows => "is cut short",
        true => return Ok(()),
    };
    Err(bad_input!(
        "{} {fault}: write it again with the command that made it, and --resume if that takes it",
        path.display()
    ))
}

/// Where the manifest has no count, as in an earlier release's folder, some follow from the rest.
fn length(folder: &Path, manifest: &Manifest, name: &str) -> Option<Length> {
    if let Some(&rows) = manifest.rows.get(name) {
        return Some((rows, None));
    }
    let games = manifest.job.games()?;
    let plan = &games.experiment;
    let is_run = manifest.job.played().is_some();
    let last_metric = if is_run { Metric::FirstShooterWin } else { Metric::NormalizedElo };
    Some(match name {
        SummaryRow::FILE => (plan.cells.len() as u64, Some(("metric", last_metric.name()))),
        PairsRow::FILE => (plan.cells.len() as u64, None),
        ClaimRow::FILE => (plan.claims.len() as u64, None),
        ContrastRow::FILE => (plan.contrasts.len() as u64, None),
        TURNS => (turns_played(folder)?, None),
        _ if is_run && is_games_file(name) => (games.count(), None),
        _ => return None,
    })
}

fn turns_played(folder: &Path) -> Option<u64> {
    let mut turns = 0;
    let add = |[metric, count]: [&str; 2]| {
        turns += count.parse().ok().filter(|_| metric == Metric::Turns.name()).unwrap_or(0)
    };
    each_row(&folder.join(SummaryRow::FILE), ["metric", "count"], add).ok().map(|()| turns)
}
