//! Taking a folder for a job. Nothing in it changes until the job begins.

use std::path::{Path, PathBuf};

use super::decision::{Action, IfOccupied, Occupants, Refusal, decide};
use super::refusal::Setting;
use crate::base::error::{Error, Result, bad_input};
use crate::experiment::definition::{CellInfo, Plan};
use crate::game::Variant;
use crate::run::store::identity::Solve;
use crate::run::store::{CellKey, Folder, JOURNAL, Job, Journal, Manifest, Workplace};

pub struct Claim {
    pub folder: Folder,
    pub workplace: Workplace,
    pub manifest: Manifest,
    pub action: Action,
    /// The journal that the job goes on from.
    pub journal: Option<PathBuf>,
    /// It adds tables to those of the folder's run.
    pub(super) is_addition: bool,
    wish: IfOccupied,
}

impl Claim {
    /// For a job that will write the files `names`, besides its manifest and journal.
    pub fn new(
        path: &Path,
        wish: IfOccupied,
        manifest: Manifest,
        names: &[impl AsRef<str>],
    ) -> Result<Self> {
        let claim = Self::undecided(path, wish, manifest)?;
        claim.folder.reserve(claim.manifest.job.keeps_its_journal().then_some(JOURNAL))?;
        claim.decided(names)
    }

    /// For a job that adds tables to a finished run. It meets only the earlier one of its own kind.
    pub fn beside_run(
        path: &Path,
        wish: IfOccupied,
        manifest: Manifest,
        names: &[impl AsRef<str>],
    ) -> Result<Self> {
        let workplace = Workplace::of_addition(path, &manifest.job);
        Self { workplace, is_addition: true, ..Self::undecided(path, wish, manifest)? }
            .decided(names)
    }

    fn undecided(path: &Path, wish: IfOccupied, manifest: Manifest) -> Result<Self> {
        Ok(Self {
            folder: Folder::open(path)?,
            workplace: Workplace::of(path),
            manifest: Manifest { is_forced: wish == IfOccupied::Replace, ..manifest },
            action: Action::Start,
            journal: None,
            is_addition: false,
            wish,
        })
    }

    fn decided(mut self, names: &[impl AsRef<str>]) -> Result<Self> {
        self.folder.reserve(names)?;
        let unfinished = self.workplace.unfinished()?;
        let working =
            readable(self.workplace.journal()).filter(|_| self.wish == IfOccupied::Resume);
        let working = working.map(|path| Journal::open(&path, false)).transpose()?;
        let was_begun = |plan: &Plan, cell: &CellInfo| {
            working.as_ref().is_some_and(|journal| journal.pairs(CellKey::new(plan, cell)) > 0)
        };
        let found = Occupants {
            finished: self.finished(),
            unfinished: unfinished.as_ref(),
            was_begun: &was_begun,
        };
        self.action = decide(&found, &self.manifest, self.wish)
            .map_err(|refusal| self.refuse(refusal, unfinished.as_ref()))?;
        match self.action {
            Action::Continue => {
                self.manifest.is_forced = unfinished.is_some_and(|job| job.is_forced);
                self.journal = readable(self.workplace.journal());
            }
            Action::Extend | Action::GoBack => self.journal = self.finished_journal(),
            Action::Start | Action::Repeat => {}
        }
        Ok(self)
    }

    /// The job whose place this one will take.
    pub fn finished(&self) -> Option<&Manifest> {
        let owner = self.folder.finished.as_ref()?;
        if !self.is_addition {
            return Some(owner);
        }
        let is_there = |name: &String| self.folder.path().join(name).exists();
        owner.addition(&self.manifest.job).filter(|added| added.files.iter().any(is_there))
    }

    fn finished_journal(&self) -> Option<PathBuf> {
        self.finished().filter(|old| old.lists(JOURNAL))?;
        readable(self.folder.path().join(JOURNAL))
    }

    /// Refuses to remove a file that the job reads, even by force.
    pub fn check_spares(&self, input: &Path) -> Result<()> {
        match !self.is_addition && self.folder.owns(input) {
            true => Err(bad_input!(
                "the games differ from those of the run in {}, which would be lost: choose another --out",
                self.folder.path().display()
            )),
            false => Ok(()),
        }
    }

    /// Refuses to do finished work anew that would come out otherwise.
    pub(super) fn check_loses_nothing(&self) -> Result<()> {
        let goes_on_from_it = !matches!(self.action, Action::Start | Action::Continue);
        let Some(old) = self.finished().filter(|old| goes_on_from_it && !old.reproducible) else {
            return Ok(());
        };
        let is_repeat = self.action == Action::Repeat;
        let journal = if is_repeat { self.finished_journal() } else { self.journal.clone() };
        let is_in_journal =
            holds_all_of(old, journal.and_then(|it| Journal::open(&it, false).ok()));
        match is_in_journal && !is_repeat {
            true => Ok(()),
            false => Err(self.refuse(Refusal::Unrepeatable { is_in_journal }, None)),
        }
    }

    pub(super) fn refuse(&self, refusal: Refusal, unfinished: Option<&Manifest>) -> Error {
        let old = unfinished.or(self.finished()).unwrap_or(&self.manifest);
        refusal.in_words(Setting {
            folder: self.folder.path(),
            workplace: &self.workplace,
            new: &self.manifest.job,
            old: &old.job,
            wish: self.wish,
        })
    }
}

/// Refuses to add tables to those of another game. A solve needs no more than this decision, as each
/// table is finished work in itself, and its label stands for a manifest.
pub fn check_is_same_solve(folder: &Path, old: Variant, new: Variant) -> Result<()> {
    let manifest =
        |variant: Variant| Manifest::new(Job::Solve(Solve { variant: variant.to_string() }));
    let (old, new, wish) = (manifest(old), manifest(new), IfOccupied::RefuseOutright);
    let found = Occupants { finished: Some(&old), unfinished: None, was_begun: &|_, _| true };
    let workplace = &Workplace::of(folder);
    let setting = Setting { folder, workplace, new: &new.job, old: &old.job, wish };
    decide(&found, &new, wish).map(drop).map_err(|refusal| refusal.in_words(setting))
}

fn readable(journal: PathBuf) -> Option<PathBuf> {
    (!Journal::is_blank(&journal)).then_some(journal)
}

/// Whether a journal has all of a finished job's work that cannot be done again.
fn holds_all_of(old: &Manifest, journal: Option<Journal>) -> bool {
    match old.job.games() {
        Some(games) => {
            journal.is_some_and(|journal| journal.holds(games, |cell| cell.unrepeatable))
        }
        None => journal.map_or(0, |journal| journal.length()) >= old.steps,
    }
}
