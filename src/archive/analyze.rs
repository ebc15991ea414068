//! Summaries from a games file, streamed.

use std::path::Path;

use super::reader::{ColumnNames, GamesReader};
use super::sorter::CellSorter;
use crate::error::{Locate, Result, bad_input};
use crate::experiment::{Plan, Shard};
use crate::results::Findings;
use crate::results::tables::{SummaryRow, files_of};
use crate::run::{IfOccupied, earlier_journal};
use crate::stats::Confidence;
use crate::store::{Folder, Keep, Manifest, RunKind};
use crate::table::{FileRow, Format};

pub struct AnalysedGames {
    pub findings: Findings,
    pub notes: Vec<String>,
    shard: Shard,
}

/// With the manifest of its run beside it, a file gives that run's very tables.
pub fn analyze(
    path: &Path,
    names: &ColumnNames,
    player: &str,
    confidence: Option<Confidence>,
) -> Result<AnalysedGames> {
    let mut reader = GamesReader::of_results(path, names)?;
    let mut notes = Vec::from_iter(reader.note.take());
    let mut beside = Manifest::read(path.parent().unwrap_or(Path::new("")))?;
    let (mut cells, mut shard) = (None, Shard::WHOLE);
    while let Some(row) = reader.next_game()? {
        let cells = cells.get_or_insert_with(|| {
            let manifest = beside.take().filter(|manifest| CellSorter::knows(manifest, &row));
            if manifest.is_none() && row.cell.is_some() {
                let note = "no manifest.json of these games lies beside them, so how they were \
                            sampled is guessed from the columns";
                notes.push(note.into());
            }
            shard = manifest.as_ref().map_or(shard, |manifest| manifest.shard);
            let name = path.file_name().unwrap_or_default().display().to_string();
            let unknown = || CellSorter::unknown(Plan { name, ..Plan::default() });
            let mut cells = manifest.map_or_else(unknown, CellSorter::known);
            cells.plan.inference.confidence = confidence.unwrap_or(cells.plan.inference.confidence);
            cells
        });
        cells.add(&row, player).at(format_args!("{}:{}", path.display(), row.line))?;
    }
    let cells = cells.ok_or_else(|| bad_input!("{} holds no game", path.display()))?;
    Ok(AnalysedGames { findings: cells.finish(&mut notes), notes, shard })
}

impl AnalysedGames {
    /// Writes the tables. In the folder of the run that the games are from, the rest stays.
    pub fn write(&self, games: &Path, out: &Path, if_occupied: IfOccupied) -> Result<()> {
        let mut manifest = Manifest::new(RunKind::Analysis, self.findings.plan.clone(), self.shard);
        manifest.record(&self.findings.results);
        let mut folder = Folder::open(out)?;
        let is_these_games =
            |old: &&Manifest| old.difference(&manifest).is_none() && old.cells == manifest.cells;
        let mut keep = Keep::Nothing;
        if let Some(own) =
            folder.finished.as_ref().filter(is_these_games).filter(|m| m.kind != RunKind::Analysis)
        {
            (manifest, keep) =
                (Manifest { experiment: manifest.experiment, ..own.clone() }, Keep::Everything);
        } else if folder.owns(games) {
            return Err(bad_input!(
                "the games differ from those of the run in {}, which would be lost: choose another --out",
                out.display()
            ));
        } else {
            earlier_journal(&mut folder, &manifest, if_occupied)?;
            let holds_other_games = folder.finished.as_ref().is_some_and(|old| {
                old.cells != manifest.cells || old.kind != RunKind::Analysis || !self.is_in(&folder)
            });
            if holds_other_games && if_occupied != IfOccupied::Replace {
                return Err(bad_input!(
                    "{} holds the tables of other games: choose another --out, or replace them with --force",
                    out.display()
                ));
            }
        }
        folder.reserve(files_of(&self.findings.plan).map(|file| file.0))?;
        folder.write_findings("", &self.findings)?;
        folder.commit(manifest, keep)
    }

    /// Whether a folder's summary is this one. Two files can have the same players and sizes.
    fn is_in(&self, folder: &Folder) -> bool {
        let summary = SummaryRow::table(&self.findings).into_text(Format::Csv);
        std::fs::read_to_string(folder.path().join(SummaryRow::FILE))
            .is_ok_and(|old| old == summary)
    }
}
