//! What a folder holds, as seen by a run that is about to begin in it.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::experiment::definition::CellInfo;
use crate::run::store::{CellKey, Folder, Journal, Manifest};

/// Where it holds a finished run and an unfinished one, the latter was allowed to replace the former.
pub enum FolderState<'a> {
    Empty,
    /// The run that the new one repeats or goes on from.
    Unfinished(&'a Manifest),
    Finished(&'a Manifest),
    /// Another run, and `why` it is another.
    Other {
        other: &'a Manifest,
        why: String,
    },
    /// Another, unfinished run was to replace a finished one that the new run could go on from.
    HalfReplaced {
        other: &'a Manifest,
        why: String,
        finished: &'a Manifest,
    },
}

impl<'a> FolderState<'a> {
    /// A run that `may_grow` can go on from one with fewer games or cells.
    pub fn of(folder: &'a Folder, new: &Manifest, may_grow: bool) -> Result<Self> {
        let (finished, unfinished) = (folder.finished.as_ref(), folder.unfinished.as_ref());
        let Some(last) = unfinished.or(finished) else { return Ok(Self::Empty) };
        let why = match may_grow {
            true => last
                .obstacle(new, played_cells(last, unfinished.map(|_| folder.working_journal()))?),
            false => last.difference(new),
        };
        let leads_to = |old: &Manifest, new| old.obstacle(new, |_| true).is_none();
        Ok(match (why, unfinished, finished) {
            (None, Some(_), _) => Self::Unfinished(last),
            (None, None, _) => Self::Finished(last),
            (Some(why), Some(other), Some(finished))
                if leads_to(finished, new) && !leads_to(finished, other) =>
            {
                Self::HalfReplaced { other, why, finished }
            }
            (Some(why), ..) => Self::Other { other: last, why },
        })
    }
}

/// A test for the cells that a run has begun: those in its journal, or all if it has finished.
fn played_cells(run: &Manifest, journal: Option<PathBuf>) -> Result<impl Fn(&CellInfo) -> bool> {
    let journal = journal.filter(|path| !Journal::is_blank(path));
    let journal = journal.map(|path| Journal::open(&path, false)).transpose()?;
    Ok(move |cell: &CellInfo| match &journal {
        Some(journal) => journal.pairs(CellKey::new(&run.experiment, cell)) > 0,
        None => !run.cells.is_empty(),
    })
}
