//! Summaries from a games file, streamed.

use std::path::Path;

use super::left_out::LeftOut;
use super::reader::{GamesReader, WrittenGame};
use super::sheet_games::ColumnNames;
use super::sorter::CellSorter;
use crate::base::error::{Result, bad_input};
use crate::base::input::file::TextFile;
use crate::experiment::definition::{Plan, Shard};
use crate::experiment::results::Findings;
use crate::experiment::results::tables::files_of;
use crate::run::job::{Booking, IfOccupied, OpenJob};
use crate::run::store::{Folder, Games, Job, Keep, Manifest, Relation, read_manifest};
use crate::run::tournament::Runner;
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
    pub threads: usize,
}

/// With the manifest of its run beside it, a file gives that run's very tables.
pub fn analyze(file: &TextFile, options: &AnalysisOptions) -> Result<AnalysedGames> {
    let AnalysisOptions { ref names, player, confidence, is_pooled, threads } = *options;
    let (mut reader, mut notes) = (GamesReader::of_results(file, names)?, Vec::new());
    let (path, mut left_out) = (&file.path, LeftOut::default());
    let beside = read_manifest(path.parent().unwrap_or(Path::new("")))?.filter(|_| !is_pooled);
    let beside = beside.as_ref().and_then(|manifest| manifest.job.played());
    let (mut cells, mut shard) = (None, Shard::WHOLE);
    let parse = |game: &WrittenGame, _| game.as_row()?.move_text();
    let add = |game: &WrittenGame, moves| {
        let row = game.as_row()?;
        let cells = cells.get_or_insert_with(|| {
            let run = beside.filter(|run| CellSorter::knows(run, &row));
            if run.is_none() && row.cell.is_some() && !is_pooled {
                let note = "no manifest.json of these games lies beside them, so how they were \
                            sampled is guessed from the columns";
                notes.push(note.into());
            }
            shard = run.map_or(shard, |run| run.shard);
            let name = path.file_name().unwrap_or_default().display().to_string();
            let unknown = || CellSorter::unknown(Plan { name, ..Plan::default() }, is_pooled);
            let mut cells = run.cloned().map_or_else(unknown, CellSorter::known);
            cells.plan.inference.confidence = confidence.unwrap_or(cells.plan.inference.confidence);
            cells
        });
        let added = row.check().and_then(|()| cells.add(&row, moves, player, &mut notes));
        left_out.unless_bad(path, &row, added).map(drop)
    };
    reader.side_by_side(threads, || parse, add)?;
    let cells = cells.ok_or_else(|| bad_input!("{} holds no game", path.display()))?;
    notes.splice(..0, reader.notes().into_iter().chain(left_out.notes()?));
    let findings = cells.finish(&mut notes)?;
    match findings.results.is_empty() {
        true => Err(bad_input!("{} holds no game that has a result", path.display())),
        false => Ok(AnalysedGames { findings, notes, shard }),
    }
}

impl AnalysedGames {
    /// Writes the tables. In the folder of the run that the games are from, the games stay.
    pub fn write(
        &self,
        file: &Path,
        out: &Path,
        if_occupied: IfOccupied,
        runner: &Runner,
    ) -> Result<()> {
        let games = Games::found(&self.findings, self.shard);
        let is_of_these_games = |old: &Games| {
            old.cells == games.cells && matches!(old.relation(&games, &|_, _| true), Relation::Same)
        };
        let finished = read_manifest(out)?;
        if finished.as_ref().and_then(|old| old.job.played()).is_some_and(is_of_these_games) {
            return self.write_into_its_run(games, out, runner);
        }
        let names: Vec<_> = files_of(&self.findings.plan).map(|(name, _)| name).collect();
        // Whether the games can be played again does not matter, as they are in their file.
        let manifest = Manifest { reproducible: true, ..Manifest::new(Job::Analysis(games)) };
        let booking = Booking::new(out, if_occupied, manifest, &names)?.sparing(file)?;
        let mut job = OpenJob::begin(booking, runner)?;
        job.booking.folder.write_findings("", &self.findings)?;
        job.finish(runner)
    }

    /// It is no new job, but the run's own tables at what may be another confidence.
    fn write_into_its_run(&self, games: Games, out: &Path, runner: &Runner) -> Result<()> {
        let mut folder = Folder::open(out)?;
        let mut manifest = Folder::finished_job(out)?;
        let (Job::Run(own) | Job::ReproducePart(own)) = &mut manifest.job else { return Ok(()) };
        let keep =
            if own.experiment == games.experiment { Keep::Everything } else { Keep::Sources };
        *own = games;
        folder.write_findings("", &self.findings)?;
        folder.commit(manifest, keep, None)?.inspect(|note| runner.progress.warn(note));
        Ok(())
    }
}
