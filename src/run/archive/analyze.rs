//! Summaries from a games file, streamed.

use std::path::Path;

use super::left_out::LeftOut;
use super::reader::GamesReader;
use super::sheet_games::ColumnNames;
use super::sorter::CellSorter;
use crate::base::error::{Result, bad_input};
use crate::base::input::file::TextFile;
use crate::experiment::definition::{Plan, Shard};
use crate::experiment::results::Findings;
use crate::experiment::results::tables::{SummaryRow, files_of};
use crate::render::table::{FileRow, Format};
use crate::run::lifecycle::{IfOccupied, decide_analysis};
use crate::run::store::{Folder, Keep, Manifest, RunKind};
use crate::stats::Confidence;

pub struct AnalysedGames {
    pub findings: Findings,
    pub notes: Vec<String>,
    shard: Shard,
}

pub struct AnalysisOptions<'a> {
    pub names: ColumnNames,
    /// Whose scores to give.
    pub player: &'a str,
    pub confidence: Option<Confidence>,
    /// All players count as one.
    pub is_pooled: bool,
}

/// With the manifest of its run beside it, a file gives that run's very tables.
pub fn analyze(file: &TextFile, options: &AnalysisOptions) -> Result<AnalysedGames> {
    let AnalysisOptions { ref names, player, confidence, is_pooled } = *options;
    let (mut reader, mut notes) = (GamesReader::of_results(file, names)?, Vec::new());
    let (path, mut left_out) = (&file.path, LeftOut::default());
    let mut beside = Manifest::read(path.parent().unwrap_or(Path::new("")))?.filter(|_| !is_pooled);
    let (mut cells, mut shard) = (None, Shard::WHOLE);
    while let Some(row) = reader.next_game()? {
        let cells = cells.get_or_insert_with(|| {
            let manifest = beside.take().filter(|manifest| CellSorter::knows(manifest, &row));
            if manifest.is_none() && row.cell.is_some() && !is_pooled {
                let note = "no manifest.json of these games lies beside them, so how they were \
                            sampled is guessed from the columns";
                notes.push(note.into());
            }
            shard = manifest.as_ref().map_or(shard, |manifest| manifest.shard);
            let name = path.file_name().unwrap_or_default().display().to_string();
            let unknown = || CellSorter::unknown(Plan { name, ..Plan::default() }, is_pooled);
            let mut cells = manifest.map_or_else(unknown, CellSorter::known);
            cells.plan.inference.confidence = confidence.unwrap_or(cells.plan.inference.confidence);
            cells
        });
        left_out.attempt(path, &row, |row| cells.add(row, player, &mut notes))?;
    }
    let cells = cells.ok_or_else(|| bad_input!("{} holds no game", path.display()))?;
    notes.splice(..0, reader.notes().into_iter().chain(left_out.notes()?));
    let findings = cells.finish(&mut notes)?;
    match findings.results.is_empty() {
        true => Err(bad_input!("{} holds no game that has a result", path.display())),
        false => Ok(AnalysedGames { findings, notes, shard }),
    }
}

impl AnalysedGames {
    /// Writes the tables, and names any files that they outdate. In the folder of the run that the
    /// games are from, the games stay.
    pub fn write(
        &self,
        games: &Path,
        out: &Path,
        if_occupied: IfOccupied,
    ) -> Result<Option<String>> {
        let mut manifest = Manifest::new(RunKind::Analysis, self.findings.plan.clone(), self.shard);
        manifest.record(&self.findings);
        let mut folder = Folder::open(out)?;
        let names: Vec<_> = files_of(&self.findings.plan).map(|file| file.0.to_owned()).collect();
        let (manifest, keep) =
            decide_analysis(&folder, manifest, if_occupied, (games, &names), || {
                self.is_in(&folder)
            })?;
        folder.write_findings("", &self.findings)?;
        folder.commit(manifest, keep)?;
        if keep == Keep::Nothing && if_occupied == IfOccupied::Replace {
            folder.abandon()?;
        }
        Ok(folder.removal_note())
    }

    /// Whether a folder's summary is this one. Two files can have the same players and sizes.
    fn is_in(&self, folder: &Folder) -> bool {
        let summary = SummaryRow::table(&self.findings).into_text(Format::Csv);
        std::fs::read_to_string(folder.path().join(SummaryRow::FILE))
            .is_ok_and(|old| old == summary)
    }
}
