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
    /// The journal that the job goes on from.
    pub journal: Option<PathBuf>,
    /// Whether a new journal is to keep the turns of its games.
    pub keeps_turns: bool,
    wish: IfOccupied,
}

impl Booking {
    /// For a job that will write the files `names`, besides its manifest and journal.
    pub fn new(path: &Path, wish: IfOccupied, job: Manifest, names: &[&str]) -> Result<Self> {
        let folder = Folder::open(path)?;
        folder.reserve(names.iter().chain(job.job.keeps_its_journal().then_some(&JOURNAL)))?;
        let mut booking = Self {
            folder,
            workplace: Workplace::of_job(path, &job.job),
            manifest: Manifest { is_forced: wish == IfOccupied::Replace, ..job },
            action: Action::Start,
            journal: None,
            keeps_turns: false,
            wish,
        };
        booking.look_and_decide().map(|()| booking)
    }

    fn look_and_decide(&mut self) -> Result<()> {
        let unfinished = self.workplace.unfinished()?;
        let working = readable(self.workplace.journal());
        let to_resume = working.as_ref().filter(|_| self.wish == IfOccupied::Resume);
        let so_far = to_resume.map(|path| Journal::open(path, false)).transpose()?;
        let was_begun = &|plan: &Plan, cell: &CellInfo| {
            so_far.as_ref().is_some_and(|journal| journal.pairs(CellKey::new(plan, cell)) > 0)
        };
        let finished = self.finished();
        let found = Occupants { finished, unfinished: unfinished.as_ref(), was_begun };
        self.action = decide(&found, &self.manifest, self.wish)
            .map_err(|refusal| self.refuse(refusal, unfinished.as_ref()))?;
        match self.action {
            Action::Continue => {
                self.manifest.is_forced = unfinished.is_some_and(|job| job.is_forced);
                self.journal = working;
            }
            Action::Extend | Action::GoBack => self.journal = self.finished_journal(),
            Action::Start | Action::Repeat => {}
        }
        Ok(())
    }

    /// The job whose place this one will take. An addition meets only the earlier one of its kind.
    pub fn finished(&self) -> Option<&Manifest> {
        let owner = self.folder.finished.as_ref()?;
        if !self.manifest.job.is_addition() {
            return Some(owner);
        }
        let is_there = |name: &String| self.folder.path().join(name).exists();
        owner.addition(&self.manifest.job).filter(|added| added.files.iter().any(is_there))
    }

    fn finished_journal(&self) -> Option<PathBuf> {
        self.finished().filter(|old| old.lists(JOURNAL))?;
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
    pub(super) fn check_loses_nothing(&self) -> Result<()> {
        let old = self.finished().filter(|old| !old.reproducible);
        let (old, journal) = match (old, self.action) {
            (None, _) | (_, Action::Start | Action::Continue) => return Ok(()),
            (Some(old), Action::Repeat) => (old, self.finished_journal()),
            (Some(old), Action::Extend | Action::GoBack) => (old, self.journal.clone()),
        };
        let journal = journal.and_then(|path| Journal::open(&path, false).ok());
        let is_in_journal = match old.job.games() {
            Some(games) => journal.is_some_and(|it| it.holds(games, |cell| cell.unrepeatable)),
            None => journal.map_or(0, |journal| journal.length()) >= old.steps,
        };
        if is_in_journal && self.action != Action::Repeat {
            return Ok(());
        }
        Err(self.refuse(Refusal::Unrepeatable { is_in_journal }, None))
    }

    pub(super) fn refuse(&self, refusal: Refusal, unfinished: Option<&Manifest>) -> Error {
        let old = unfinished.or(self.finished()).unwrap_or(&self.manifest);
        refusal.in_words(self.folder.path(), &old.job, self.wish)
    }
}

/// Refuses to add tables to those of another game. A solve needs no more than this decision, as each
/// table is finished work in itself, and its label stands for a manifest.
pub fn check_is_same_solve(folder: &Path, old: Variant, new: Variant) -> Result<()> {
    let [old, new] = [old, new].map(|it| Manifest::new(Job::Solve { variant: it.to_string() }));
    let found = Occupants { finished: Some(&old), unfinished: None, was_begun: &|_, _| true };
    let wish = IfOccupied::RefuseOutright;
    decide(&found, &new, wish).map(drop).map_err(|why| why.in_words(folder, &old.job, wish))
}

fn readable(journal: PathBuf) -> Option<PathBuf> {
    (!Journal::is_blank(&journal)).then_some(journal)
}
