//! Where a run goes, whether it may start there, and what it goes on from.

use std::path::{Path, PathBuf};

use crate::error::{Result, bad_input};
use crate::experiment::{CellInfo, Experiment};
use crate::results::tables::files_of;
use crate::store::{CellKey, Folder, GamesFormat, JOURNAL, Journal, Manifest, RunKind};

/// Where a run's files go.
#[derive(Clone)]
pub struct Destination {
    pub folder: PathBuf,
    pub if_occupied: IfOccupied,
    /// `None` for summaries only.
    pub games: Option<GamesFormat>,
}

impl Destination {
    /// The files that playing an experiment leads to, besides the manifest and the journal.
    pub fn files_of(&self, experiment: &Experiment) -> Vec<String> {
        let tables = files_of(&experiment.plan).map(|file| file.0);
        let names = tables.chain(self.games.map(GamesFormat::file_name)).map(str::to_owned);
        names.chain(experiment.bundle.iter().map(|file| file.0.clone())).collect()
    }
}

/// What to do about a run that is already in the folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfOccupied {
    /// Refuse, unless it is the same run.
    Refuse,
    /// Go on from it, with more games or cells if need be.
    Resume,
    Replace,
}

/// Checks that `new` may use the folder, and gives the journal that it goes on from, if any.
pub fn earlier_journal(
    folder: &mut Folder,
    new: &Manifest,
    if_occupied: IfOccupied,
) -> Result<Option<PathBuf>> {
    // An unfinished run was already allowed to replace the finished one beside it.
    let (old, journal) = match (&folder.unfinished, &folder.finished) {
        _ if if_occupied == IfOccupied::Replace => return folder.abandon().map(|()| None),
        (Some(old), _) => (old, folder.working_journal()),
        (None, Some(old)) => (old, folder.path().join(JOURNAL)),
        (None, None) => return Ok(None),
    };
    let is_unfinished = folder.unfinished.is_some();
    let journal = (!Journal::is_blank(&journal)).then_some(journal);
    let place = folder.path().display();
    if if_occupied == IfOccupied::Resume {
        let was_played = played_cells(old, journal.as_deref().filter(|_| is_unfinished))?;
        return match old.obstacle(new, was_played) {
            Some(why) => Err(bad_input!("cannot resume the run in {place}: {why}")),
            None => Ok(journal),
        };
    }
    let replaces_its_like = old.kind == new.kind
        && old.shard == new.shard
        && old.selection.is_whole() == new.selection.is_whole()
        && new.kind.is_reproduction();
    match old.difference(new) {
        None => Ok(journal.filter(|_| is_unfinished)),
        Some(_) if replaces_its_like => folder.abandon().map(|()| None),
        Some(why) => {
            let can_resume = new.kind == RunKind::Run && old.obstacle(new, |_| true).is_none();
            let resume = if can_resume { "add to it with --resume, " } else { "" };
            Err(bad_input!(
                "{place} holds a different run: {why}. Choose another --out, {resume}or replace it with --force"
            ))
        }
    }
}

/// A test for the cells that a run has begun: those in its journal, or all if it has finished.
fn played_cells(run: &Manifest, journal: Option<&Path>) -> Result<impl Fn(&CellInfo) -> bool> {
    let journal = journal.map(|path| Journal::open(path, false)).transpose()?;
    Ok(move |cell: &CellInfo| match &journal {
        Some(journal) => journal.pairs(CellKey::new(&run.experiment, cell)) > 0,
        None => !run.cells.is_empty(),
    })
}
