//! Taking a folder for a job. Nothing in it changes until the job begins.

use std::path::{Path, PathBuf};

use super::decision::{Action, IfOccupied, Occupants, Refusal, decide};
use crate::base::error::{Error, Result, bad_input};
use crate::experiment::definition::{CellInfo, Plan};
use crate::game::Variant;
use crate::run::store::{CellKey, Folder, JOURNAL, Job, Journal, Manifest, Workplace};

pub struct Booking {
    pub folder: Folder,
    pub workplace: Workplace,
    pub manifest: Manifest,
    pub action: Action,
    /// The one that the job goes on from.
    pub earlier_journal: Option<PathBuf>,
    /// Whether a new journal is to keep the turns of its games.
    pub keeps_turns: bool,
    if_occupied: IfOccupied,
}

impl Booking {
    /// For a job that will write the files `names`, besides its manifest and journal.
    pub fn new(
        path: &Path,
        if_occupied: IfOccupied,
        manifest: Manifest,
        names: &[&str],
    ) -> Result<Self> {
        let folder = Folder::open(path)?;
        folder.reserve(names.iter().chain(manifest.job.keeps_its_journal().then_some(&JOURNAL)))?;
        let mut booking = Self {
            folder,
            workplace: Workplace::of_job(path, &manifest.job),
            manifest: Manifest { is_forced: if_occupied == IfOccupied::Replace, ..manifest },
            action: Action::Start,
            earlier_journal: None,
            keeps_turns: false,
            if_occupied,
        };
        booking.look_and_decide().map(|()| booking)
    }

    fn look_and_decide(&mut self) -> Result<()> {
        let unfinished = self.workplace.unfinished()?;
        let working = readable(self.workplace.journal());
        let to_read = working.as_ref().filter(|_| self.if_occupied != IfOccupied::Replace);
        let so_far = to_read.map(|path| Journal::open_to_read(path)).transpose()?;
        let was_begun = &|plan: &Plan, cell: &CellInfo| {
            so_far.as_ref().is_some_and(|journal| journal.pairs(CellKey::new(plan, cell)) > 0)
        };
        let finished = self.predecessor();
        let found = Occupants { finished, unfinished: unfinished.as_ref(), was_begun };
        self.action = decide(&found, &self.manifest, self.if_occupied)
            .map_err(|refusal| self.refuse(refusal, unfinished.as_ref()))?;
        match self.action {
            Action::ResumeUnfinished => {
                self.manifest.is_forced = unfinished.is_some_and(|job| job.is_forced);
                self.earlier_journal = working;
            }
            Action::ResumeFinished | Action::GoBack => {
                self.earlier_journal = self.finished_journal()
            }
            Action::Start | Action::Repeat => {}
        }
        Ok(())
    }

    /// The job whose place this one will take. An addition meets only the earlier one of its kind.
    pub fn predecessor(&self) -> Option<&Manifest> {
        let owner = self.folder.finished.as_ref()?;
        if !self.manifest.job.is_addition() {
            return Some(owner);
        }
        let is_there = |name: &String| self.folder.path().join(name).exists();
        owner.addition(&self.manifest.job).filter(|added| added.files.iter().any(is_there))
    }

    fn finished_journal(&self) -> Option<PathBuf> {
        self.predecessor().filter(|old| old.lists(JOURNAL))?;
        readable(self.folder.path().join(JOURNAL))
    }

    /// Refuses to remove the file of games that the job reads, even by force.
    pub fn sparing(self, games: &Path) -> Result<Self> {
        if self.manifest.job.is_addition() || !self.folder.owns(games) {
            return Ok(self);
        }
        let place = self.folder.path().display();
        Err(bad_input!(
            "the games differ from those of the run in {place}, which would be lost: choose another --out"
        ))
    }

    /// Refuses to do finished work anew that would come out otherwise.
    pub(super) fn check_keeps_unrepeatable_work(&self) -> Result<()> {
        let Some(old) = self.predecessor().filter(|old| !old.reproducible) else { return Ok(()) };
        let journal = match self.action {
            Action::Start | Action::ResumeUnfinished => return Ok(()),
            Action::Repeat => self.finished_journal(),
            Action::ResumeFinished | Action::GoBack => self.earlier_journal.clone(),
        };
        let journal = journal.and_then(|path| Journal::open_to_read(&path).ok());
        let is_in_journal = match old.job.games() {
            Some(games) => journal.is_some_and(|it| it.holds(games, |cell| cell.unrepeatable)),
            None => journal.map_or(0, |journal| journal.steps()) >= old.steps,
        };
        if is_in_journal && self.action != Action::Repeat {
            return Ok(());
        }
        Err(self.refuse(Refusal::Unrepeatable { is_in_journal }, None))
    }

    pub(super) fn refuse(&self, refusal: Refusal, unfinished: Option<&Manifest>) -> Error {
        let old = unfinished.or(self.predecessor()).unwrap_or(&self.manifest);
        refusal.in_words(self.folder.path(), &old.job, self.if_occupied)
    }
}

/// Refuses to add tables to those of another game. A solve needs no more than this decision, as each
/// table is finished work in itself, and its label stands for a manifest.
pub fn check_is_same_solve(folder: &Path, old: Variant, new: Variant) -> Result<()> {
    let [old, new] = [old, new].map(|it| Manifest::new(Job::Solve { variant: it.to_string() }));
    let found = Occupants { finished: Some(&old), unfinished: None, was_begun: &|_, _| true };
    let if_occupied = IfOccupied::RefuseWithNoResumeFlag;
    decide(&found, &new, if_occupied)
        .map(drop)
        .map_err(|why| why.in_words(folder, &old.job, if_occupied))
}

fn readable(journal: PathBuf) -> Option<PathBuf> {
    (!Journal::is_blank(&journal)).then_some(journal)
}
