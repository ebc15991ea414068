//! The match that a tuning ends with: the tuned engine against the one that was given, on fresh games.

use std::path::Path;

use super::subject::Tuning;
use crate::base::error::{Result, bad_input};
use crate::experiment::definition::{Experiment, Shard};
use crate::experiment::metrics::Metric;
use crate::experiment::results::Findings;
use crate::run::archive::findings_of_run;
use crate::run::job::{Booking, IfOccupied};
use crate::run::lifecycle::{Destination, Shards, run};
use crate::run::store::{Folder, Games, GamesFormat, Job, Manifest, identity, read_manifest};
use crate::run::tournament::Runner;

/// Its folder, within the tuning's.
pub const MATCH: &str = "match";
/// So many games of tuning come to one of the match, which has at least as many as this.
const GAMES_FOR_ONE_OF_THE_MATCH: u64 = 5;
const LEAST_GAMES: u64 = 100;

pub struct TuningResult {
    pub findings: Findings,
    pub has_lost: bool,
    /// The tuned engine, unless it has lost.
    pub best: String,
}

impl TuningResult {
    pub(super) fn as_stored(&self) -> identity::LastMatch {
        let cell = self.findings.plan.cells[0].cell.clone();
        identity::LastMatch { cell, keeps_the_given: self.has_lost }
    }
}

impl Tuning {
    /// `None` if it was halted.
    pub(super) fn play_last_match(
        &self,
        tuned: String,
        given: String,
        booking: &Booking,
        runner: &Runner,
    ) -> Result<Option<TuningResult>> {
        let plan = &self.experiment.plan;
        let games = (plan.games / GAMES_FOR_ONE_OF_THE_MATCH).max(LEAST_GAMES.min(plan.games));
        let mut fields = self.fields.clone();
        fields.set("a", "--engine", &tuned);
        fields.set("b", "--engine", &given);
        fields.set("games", "--games", games.next_multiple_of(2));
        fields.set("seed", "--seed", plan.seed.wrapping_add(1));
        runner.progress.begin_stage(MATCH);
        let findings = play(&Experiment::new(&fields)?, booking, runner)?;
        if !findings.is_complete() {
            return Ok(None);
        }
        let score = findings.results[0].tally.estimate(Metric::AScore, findings.plan.inference);
        let has_lost = score.value.is_some_and(|score| score < 0.5);
        Ok(Some(TuningResult { findings, has_lost, best: if has_lost { given } else { tuned } }))
    }
}

fn play(experiment: &Experiment, tuning: &Booking, runner: &Runner) -> Result<Findings> {
    let folder = tuning.folder.path().join(MATCH);
    let into =
        |folder, if_occupied| Destination { folder, if_occupied, games: Some(GamesFormat::Csv) };
    if tuning.manifest.is_forced {
        // The earlier tuning keeps its match until this one is whole.
        let beside = into(tuning.workplace.inner_folder(), IfOccupied::Resume);
        let findings = run(experiment, runner, Some(&beside))?;
        return match findings.is_complete() {
            true => {
                Shards::read(&[beside.folder], into(folder, IfOccupied::Replace))?.merge(runner)
            }
            false => Ok(findings),
        };
    }
    let wanted =
        Manifest::new(Job::Run(Games::to_be_played(experiment.plan.clone(), Shard::WHOLE)));
    match read_manifest(&folder)?.filter(|stored| wanted.leads_to(stored)).map(|stored| stored.job)
    {
        // The user may have taken it further since, and then the longer match decides.
        Some(Job::Run(stored)) if stored.count() > experiment.plan.games => {
            findings_of_run(&folder, stored)
        }
        _ => run(experiment, runner, Some(&into(folder, IfOccupied::Resume))),
    }
}

/// Whether a run is the match of a tuning, perhaps with more games.
pub fn is_match_of(run: &Manifest, tuning: &identity::Tuning) -> bool {
    let Some((games, last_match)) = run.job.played().zip(tuning.last_match.as_ref()) else {
        return false;
    };
    let plan = &games.experiment;
    plan.seed != tuning.seed && plan.cells.iter().map(|cell| &cell.cell).eq([&last_match.cell])
}

/// Refuses to go on from a finished tuning whose match has been replaced by another run.
pub fn check_is_its_own(folder: &Path, tuning: &identity::Tuning) -> Result<()> {
    match Folder::last_job(folder) {
        Some(run) if tuning.last_match.is_some() && !is_match_of(&run, tuning) => Err(bad_input!(
            "{} is no longer the match of this tuning: move it, or replace both with --force",
            folder.display()
        )),
        _ => Ok(()),
    }
}
