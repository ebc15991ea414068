//! A run that holds its folder, from its first game to its last file.

use std::time::Instant;

use super::decision::{Decision, decide_run, what_stays};
use super::destination::Destination;
use super::same_programs::{loaded_by, programs_of};
use crate::base::disk::write_atomically;
use crate::base::error::{OnPath, Result};
use crate::experiment::definition::Experiment;
use crate::experiment::results::CellResult;
use crate::run::store::{
    DetailsWriter, Folder, GamesFormat, GamesWriter, Journal, Manifest, Timings,
};
use crate::run::tournament::{GameFiles, Runner};

pub struct OpenRun {
    pub folder: Folder,
    pub journal: Journal,
    pub manifest: Manifest,
    pub(super) games: Option<GamesFormat>,
    notes: Vec<String>,
    began: Instant,
}

impl OpenRun {
    /// Claims the folder for the run of `manifest`, which will write the files `names`.
    pub fn begin(
        destination: &Destination,
        manifest: Manifest,
        names: Vec<String>,
    ) -> Result<Self> {
        let mut folder = Folder::open(&destination.folder)?;
        let Decision { journal: earlier, games, notes } =
            decide_run(&folder, &manifest, destination, &names)?;
        let working = folder.working_journal();
        if earlier.as_ref() != Some(&working) {
            folder.abandon()?;
        }
        let journal = match earlier {
            None => Journal::create(&working, games.is_some())?,
            Some(earlier) if earlier == working => Journal::open(&working, true)?,
            // A finished run stays whole until this one has finished too.
            Some(earlier) => {
                std::fs::copy(&earlier, &working).on(&earlier)?;
                Journal::open(&working, true)?
            }
        };
        folder.begin(&manifest)?;
        Ok(Self { folder, journal, manifest, games, notes, began: Instant::now() })
    }

    /// Plays through the journal, and writes the experiment and any games under `prefix`.
    pub fn play(
        &mut self,
        runner: &Runner,
        experiment: &Experiment,
        prefix: &str,
    ) -> Result<Vec<CellResult>> {
        self.notes.drain(..).for_each(|note| runner.progress.warn(&note));
        for (name, content) in &experiment.bundle {
            self.folder.write(&format!("{prefix}{name}"), |to| to.write_all(content))?;
        }
        let create =
            |format| GamesWriter::create(&mut self.folder, prefix, format, &experiment.plan);
        let mut writer = self.games.map(create).transpose()?;

        // A program may load a file only in the course of a game, and the run may be killed right after.
        let (programs, manifest_file) = (programs_of(experiment), self.folder.working_manifest());
        let mut store_loaded = || match self.manifest.programs.add(loaded_by(&programs)) {
            true => write_atomically(&manifest_file, self.manifest.to_json()),
            false => Ok(()),
        };
        let mut details = DetailsWriter::new(&mut self.folder, &experiment.plan);
        let files = GameFiles {
            games: writer.as_mut(),
            details: Some(&mut details),
            before_storing: Some(&mut store_loaded),
        };
        let results =
            runner.play_into(&experiment.plan, &experiment.cells, Some(&self.journal), files)?;
        store_loaded()?;
        details.finish()?;
        writer.map_or(Ok(()), GamesWriter::finish)?;
        Ok(results)
    }

    pub fn finish(self, runner: &Runner, keep_journal: bool) -> Result<()> {
        let Self { mut folder, journal, mut manifest, began, .. } = self;
        drop(journal);
        manifest.timings = timings(runner, began);
        let keep = what_stays(&folder, &manifest);
        folder.moves_journal = keep_journal;
        folder.commit(manifest, keep)?;
        folder.removal_note().inspect(|note| runner.progress.warn(note));
        folder.abandon()
    }
}

pub fn timings(runner: &Runner, began: Instant) -> Timings {
    Timings {
        seconds: began.elapsed().as_millis() as f64 / 1000.0,
        threads: runner.threads.get(),
        instruction_set: runner.resources.cpu.name.into(),
    }
}
