//! A job that holds its folder, from its first step to its last file.

use std::time::Instant;

use super::booking::Booking;
use super::decision::{Action, Refusal};
use crate::base::error::{Error, OnPath, Result};
use crate::experiment::results::tables::SummaryRow;
use crate::render::table::FileRow;
use crate::run::store::{Games, Job, Journal, Keep, Manifest, Relation, Timings};
use crate::run::tournament::Runner;

/// Unless it is finished, it leaves its manifest and journal for the next command to go on from.
pub struct OpenJob {
    pub booking: Booking,
    pub journal: Journal,
    began: Instant,
}

impl OpenJob {
    pub fn begin(mut booking: Booking, runner: &Runner) -> Result<Self> {
        booking.check_keeps_unrepeatable_work()?;
        // The next report of a job that goes on draws what the last one did.
        if let Some(old) =
            booking.folder.finished.as_ref().filter(|old| old.leads_to(&booking.manifest))
        {
            booking.manifest.drawn_metrics.clone_from(&old.drawn_metrics);
        }
        let working = booking.workplace.journal();
        let journal = match &booking.earlier_journal {
            Some(earlier) => {
                if !Journal::open_to_read(earlier)?.is_whole() {
                    runner.progress.warn(&format!(
                        "{} is cut short or damaged, so the games from there on are played again",
                        earlier.display()
                    ));
                }
                // A finished job stays whole until this one has finished too.
                if *earlier != working {
                    booking.workplace.clear()?;
                    std::fs::copy(earlier, &working).on(earlier)?;
                }
                Journal::open_to_append(&working)?
            }
            None => {
                booking.workplace.clear()?;
                Journal::create(&working, booking.keeps_turns)?
            }
        };
        booking.workplace.store(&booking.manifest)?;
        if booking.action == Action::GoBack {
            let place = booking.folder.path().display();
            let note =
                format!("the unfinished work that was to replace this in {place} is given up");
            runner.progress.warn(&note);
        }
        Ok(Self { booking, journal, began: Instant::now() })
    }

    /// Input that turns out to be bad before any work is stored leaves nothing in the way of the next try.
    pub fn attempt<T>(&self, work: impl FnOnce(&Journal) -> Result<T>) -> Result<T> {
        let outcome = work(&self.journal);
        if matches!(outcome, Err(Error::Input(_))) && self.journal.steps() == 0 {
            self.booking.workplace.clear()?;
        }
        outcome
    }

    /// Puts the files that it has written in the place of the old ones.
    pub fn finish(self, runner: &Runner) -> Result<()> {
        let keep = self.what_stays();
        let Self { mut booking, journal, began } = self;
        let steps = journal.steps();
        drop(journal);
        let is_forced = booking.manifest.is_forced;
        let predecessor = booking.predecessor();
        let was_taken_on_trust =
            predecessor.is_some_and(|old| old.job.is_known_only_by_its_tables());
        if was_taken_on_trust && !is_forced && booking.folder.loses_a_row() {
            booking.workplace.clear()?;
            return Err(booking.refuse(Refusal::OtherTables, None));
        }
        if let Some(old) = predecessor.filter(|old| is_forced && old.job.is_addition()) {
            booking.folder.superseded = old.files.clone();
        }

        let Booking { mut folder, workplace, manifest, .. } = booking;
        let timings = timings(runner, began);
        let mut manifest = Manifest { is_forced: false, timings, steps, ..manifest };
        let journal = manifest.job.keeps_its_journal().then(|| workplace.journal());
        match &folder.finished {
            Some(run) if manifest.job.is_addition() => {
                manifest = run.with_addition(Manifest { files: folder.staged_in(""), ..manifest });
            }
            Some(old) if keep != Keep::Nothing => manifest.additions.clone_from(&old.additions),
            _ => {}
        }
        if let Some(removed) = folder.commit(manifest, keep, journal.as_deref())? {
            runner.progress.warn(&removed);
        }
        if keep == Keep::Nothing { workplace.clear_with_additions() } else { workplace.clear() }
    }

    /// Which of the folder's other files still hold once this job has ended.
    pub fn what_stays(&self) -> Keep {
        let Booking { folder, manifest: new, .. } = &self.booking;
        let Some(old) = &folder.finished else { return Keep::Nothing };
        let is_same = matches!(old.relation(new), Relation::Same);
        match (&old.job, &new.job) {
            _ if new.job.is_addition() => Keep::Everything,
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
        // Unrepeatable games may differ although their counts agree, so the summaries are compared too.
        let has_same_games = old.cells == new.cells
            && (is_reproducible || self.booking.folder.is_unchanged(SummaryRow::FILE));
        if !has_same_games {
            Keep::Nothing
        } else if old.experiment.inference == new.experiment.inference {
            Keep::AllButRunTables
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
