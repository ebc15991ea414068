//! A job that plays experiments, and what it does about their files of games.

use std::path::PathBuf;

use itertools::chain;

use super::same_programs::programs_of;
use crate::base::error::{Result, bad_input};
use crate::base::input::Named;
use crate::experiment::definition::Experiment;
use crate::experiment::results::Findings;
use crate::experiment::results::tables::files_of;
use crate::run::job::{Action, Booking, IfOccupied, OpenJob};
use crate::run::store::rows::RowFile;
use crate::run::store::{DetailsWriter, GamesFormat, Job, Journal, Manifest, create_games_file};
use crate::run::tournament::{GameFiles, Runner};

/// Where a run's files go.
#[derive(Clone)]
pub struct Destination {
    pub folder: PathBuf,
    pub if_occupied: IfOccupied,
    /// `None` for summaries only.
    pub games: Option<GamesFormat>,
}

pub struct OpenRun {
    pub job: OpenJob,
    pub(super) games: Option<GamesFormat>,
}

impl Destination {
    /// The files that playing an experiment leads to, besides the manifest and the journal.
    pub fn files_of(&self, experiment: &Experiment) -> Vec<String> {
        let tables = files_of(&experiment.plan).map(|(name, _)| name);
        let details = DetailsWriter::names(&experiment.plan);
        let games = self.games.map(GamesFormat::file_name);
        let bundle = experiment.bundle.iter().map(|(name, _)| name.clone());
        chain!(tables, details, games).map(str::to_owned).chain(bundle).collect()
    }
}

impl OpenRun {
    /// Takes the folder for the job of `manifest`, which will write the files `names`.
    pub fn begin(
        destination: &Destination,
        manifest: Manifest,
        names: &[String],
        runner: &Runner,
    ) -> Result<Self> {
        let place = destination.folder.display();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let mut booking =
            Booking::new(&destination.folder, destination.if_occupied, manifest, &names)?;
        let has_turns = booking.earlier_journal.as_deref().map(Journal::keeps_turns).transpose()?;
        let lacks_turns = has_turns == Some(false);
        let old_format = match booking.action {
            Action::Start => None,
            // An unfinished run that keeps no turns was allowed to drop the games when it began.
            Action::ResumeUnfinished if lacks_turns => None,
            _ => games_to_keep(&booking)?,
        };
        let games = destination.games.or(old_format);
        if lacks_turns && games.is_some() {
            if old_format.is_none() {
                return Err(bad_input!(
                    "the run in {place} did not keep its turns: go on with --no-games, or start again with --force"
                ));
            }
            // The games file can only be made by playing them again.
            booking.earlier_journal = None;
        }
        booking.keeps_turns = games.is_some();
        let job = OpenJob::begin(booking, runner)?;
        if let (None, Some(format)) = (destination.games, old_format) {
            let name = format.file_name();
            runner.progress.warn(&format!(
                "{place} holds {name}, so the games are written despite --no-games"
            ));
        }
        Ok(Self { job, games })
    }

    /// Plays through the journal, and writes the experiment, any games and the tables under `prefix`. The
    /// findings are partial if the runner was halted.
    pub fn play(
        &mut self,
        runner: &Runner,
        experiment: &Experiment,
        prefix: &str,
    ) -> Result<Findings> {
        let Booking { folder, workplace, manifest, .. } = &mut self.job.booking;
        let plan = &experiment.plan;
        for (name, content) in &experiment.bundle {
            folder.write(&format!("{prefix}{name}"), |to| to.write_all(content))?;
        }
        let create = |format| create_games_file(folder, prefix, format, plan);
        let games_file = self.games.map(create).transpose()?;
        let programs = programs_of(experiment);
        let mut note_loaded = || workplace.note_loaded(manifest, programs.loaded());
        let mut details = DetailsWriter::new(folder, plan);
        let files = GameFiles {
            games: games_file.as_ref(),
            details: Some(&mut details),
            before_storing: Some(&mut note_loaded),
            ..GameFiles::default()
        };
        let results = runner.play(plan, &experiment.cells, Some(&self.job.journal), files)?;
        note_loaded()?;
        details.finish()?;
        games_file.map_or(Ok(()), RowFile::finish)?;
        let findings = Findings::new(plan.clone(), results);
        if findings.is_complete() {
            folder.write_findings(prefix, &findings)?;
        }
        Ok(findings)
    }
}

/// The format of the games file of a finished run that the new one goes on from.
fn games_to_keep(Booking { folder, manifest: new, .. }: &Booking) -> Result<Option<GamesFormat>> {
    let is_ours = |format: &GamesFormat| folder.owns(&folder.path().join(format.file_name()));
    match &folder.finished {
        _ if !matches!(new.job, Job::Run(_)) => Ok(None),
        Some(old) if old.leads_to(new) => GamesFormat::of_run(folder.path(), old),
        Some(_) => Ok(None),
        // A kill in the middle of a commit leaves the file with no manifest.
        None => Ok(GamesFormat::all().find(is_ours)),
    }
}
