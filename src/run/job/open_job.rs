//! A job that holds its folder, from its first step to its last file.

use std::mem::discriminant;
use std::time::Instant;

use super::claim::Claim;
use super::decision::{Action, Refusal};
use crate::base::error::{Error, OnPath, Result};
use crate::experiment::results::tables::SummaryRow;
use crate::render::table::FileRow;
use crate::run::store::{Games, Job, Journal, Keep, Manifest, Relation, Timings};
use crate::run::tournament::Runner;

/// Unless it is finished, it leaves its manifest and journal for the next command to go on from.
pub struct OpenJob {
    pub claim: Claim,
    pub journal: Journal,
    began: Instant,
}

impl OpenJob {
    /// For a job with a journal of steps.
    pub fn begin(claim: Claim, runner: &Runner) -> Result<Self> {
        Self::begin_with_turns(claim, runner, false)
    }

    /// `has_turns` says whether a new journal keeps the turns of its games.
    pub fn begin_with_turns(claim: Claim, runner: &Runner, has_turns: bool) -> Result<Self> {
        claim.check_loses_nothing()?;
        let working = claim.workplace.journal();
        let journal = match &claim.journal {
            Some(earlier) => {
                if !Journal::open(earlier, false)?.is_whole() {
                    runner.progress.warn(&format!(
                        "{} is cut short or damaged, so the games from there on are played again",
                        earlier.display()
                    ));
                }
                // A finished job stays whole until this one has finished too.
                if *earlier != working {
                    claim.workplace.clear()?;
                    std::fs::copy(earlier, &working).on(earlier)?;
                }
                Journal::open(&working, true)?
            }
            None => claim.workplace.clear().and_then(|()| Journal::create(&working, has_turns))?,
        };
        claim.workplace.store(&claim.manifest)?;
        if claim.action == Action::GoBack {
            let place = claim.folder.path().display();
            let note =
                format!("the unfinished work that was to replace this in {place} is given up");
            runner.progress.warn(&note);
        }
        Ok(Self { claim, journal, began: Instant::now() })
    }

    /// Input that turns out to be bad before any work is stored leaves nothing in the way of the next try.
    pub fn attempt<T>(&self, work: impl FnOnce(&Journal) -> Result<T>) -> Result<T> {
        let outcome = work(&self.journal);
        if matches!(outcome, Err(Error::Input(_))) && self.journal.length() == 0 {
            self.claim.workplace.clear()?;
        }
        outcome
    }

    /// Puts the files that it has written in the place of the old ones.
    pub fn finish(self, runner: &Runner) -> Result<()> {
        let keep = self.what_stays();
        let Self { mut claim, journal, began } = self;
        let steps = journal.length();
        drop(journal);
        let was_taken_on_trust = |old: &Manifest| old.job.is_known_only_by_its_tables();
        let is_forced = claim.manifest.is_forced;
        if !is_forced
            && claim.finished().is_some_and(was_taken_on_trust)
            && claim.folder.changes_a_file()
        {
            claim.workplace.clear()?;
            return Err(claim.refuse(Refusal::OtherTables, None));
        }
        if claim.is_addition && is_forced {
            claim.folder.superseded =
                claim.finished().map(|old| old.files.clone()).unwrap_or_default();
        }

        let Claim { mut folder, workplace, manifest, is_addition, .. } = claim;
        let mut manifest =
            Manifest { is_forced: false, timings: timings(runner, began), steps, ..manifest };
        let journal = manifest.job.keeps_its_journal().then(|| workplace.journal());
        match folder.finished.clone() {
            Some(mut run) if is_addition => {
                manifest.files = folder.staged_in("");
                run.additions
                    .retain(|added| discriminant(&added.job) != discriminant(&manifest.job));
                run.additions.push(manifest);
                manifest = run;
            }
            Some(old) if keep != Keep::Nothing => manifest.additions = old.additions,
            _ => {}
        }
        let removed = folder.commit(manifest, keep, journal.as_deref())?;
        removed.inspect(|note| runner.progress.warn(note));
        if keep == Keep::Nothing { workplace.clear_with_additions() } else { workplace.clear() }
    }

    /// Which of the folder's other files still hold once this job has ended.
    pub fn what_stays(&self) -> Keep {
        let Claim { folder, manifest: new, is_addition, .. } = &self.claim;
        let Some(old) = &folder.finished else { return Keep::Nothing };
        let is_same = matches!(old.relation(new), Relation::Same);
        match (&old.job, &new.job) {
            _ if *is_addition => Keep::Everything,
            (Job::Run(old), Job::Run(new)) if is_same => self.what_stays_of_a_run(old, new),
            _ if new.is_forced => Keep::Nothing,
            // With more names, the earlier experiments are as they were.
            (Job::Reproduce(old), Job::Reproduce(new)) if old.games == new.games => {
                Keep::AllButFigures
            }
            _ if is_same => Keep::Everything,
            _ => Keep::Nothing,
        }
    }

    fn what_stays_of_a_run(&self, old: &Games, new: &Games) -> Keep {
        let is_reproducible = new.are_reproducible();
        // Other games can have the same sizes and examples.
        let has_same_games = old.cells == new.cells
            && (is_reproducible || self.claim.folder.is_unchanged(SummaryRow::FILE));
        if !has_same_games {
            Keep::Nothing
        } else if old.experiment.inference == new.experiment.inference {
            Keep::AllButTables
        } else if is_reproducible {
            // A review has intervals of its own.
            Keep::Sources
        } else {
            Keep::Nothing
        }
    }
}

pub fn timings(runner: &Runner, began: Instant) -> Timings {
    Timings {
        seconds: began.elapsed().as_millis() as f64 / 1000.0,
        threads: runner.threads.get(),
        instruction_set: runner.resources.cpu.name.into(),
    }
}
