//! A run that holds its folder, from its first game to its last file.

use std::time::Instant;

use super::destination::{Destination, earlier_journal};
use crate::error::{OnPath, Result, bad_input};
use crate::experiment::Experiment;
use crate::results::CellResult;
use crate::store::{
    Folder, GamesFormat, GamesWriter, JOURNAL, Journal, Keep, Manifest, RunKind, Timings,
};
use crate::tournament::Runner;

pub struct OpenRun {
    pub folder: Folder,
    pub journal: Journal,
    pub manifest: Manifest,
    games: Option<GamesFormat>,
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
        let earlier = earlier_journal(&mut folder, &manifest, destination.if_occupied)?;
        folder.reserve(names)?;
        let (working, needs_turns) = (folder.working_journal(), destination.games.is_some());
        if let Some(earlier) = &earlier {
            if needs_turns && !Journal::keeps_turns(earlier)? {
                return Err(bad_input!(
                    "the run in {} did not keep its turns: go on with --no-games, or \
                     start again with --force",
                    folder.path().display()
                ));
            }
            // A finished run stays whole until this one has finished too.
            if *earlier != working {
                std::fs::copy(earlier, &working).on(earlier)?;
            }
        }
        let journal = match earlier {
            Some(_) => Journal::open(&working, true)?,
            None => Journal::create(&working, needs_turns)?,
        };
        folder.begin(&manifest)?;
        Ok(Self { folder, journal, manifest, games: destination.games, began: Instant::now() })
    }

    /// Plays through the journal, and writes the experiment and any games under `prefix`.
    pub fn play(
        &mut self,
        runner: &Runner,
        experiment: &Experiment,
        prefix: &str,
    ) -> Result<Vec<CellResult>> {
        for (name, text) in &experiment.bundle {
            self.folder.write(&format!("{prefix}{name}"), |to| to.write_all(text.as_bytes()))?;
        }
        let create = |format| GamesWriter::create(&mut self.folder, prefix, format);
        let mut writer = self.games.map(create).transpose()?;

        let results = runner.play(
            &experiment.plan,
            &experiment.cells,
            Some(&self.journal),
            writer.as_mut(),
        )?;
        writer.map_or(Ok(()), GamesWriter::finish)?;
        Ok(results)
    }

    pub fn finish(self, runner: &Runner, keep_journal: bool) -> Result<()> {
        let Self { mut folder, journal, mut manifest, began, .. } = self;
        drop(journal);
        manifest.timings = timings(runner, began);
        manifest.files = keep_journal.then(|| JOURNAL.to_owned()).into_iter().collect();
        let has_same_games = |old: &Manifest| {
            old.kind == RunKind::Run
                && old.difference(&manifest).is_none()
                && old.cells == manifest.cells
        };
        let same_games =
            manifest.reproducible && folder.finished.as_ref().is_some_and(has_same_games);
        folder.commit(manifest, if same_games { Keep::Games } else { Keep::Nothing })?;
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
