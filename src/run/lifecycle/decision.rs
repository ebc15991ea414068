//! What a command will do to a folder that may hold other work. All of it is decided here, from
//! looking alone, so that a refusal changes nothing.
//!
//! Without `--force`, every game in the folder is kept, or is played again exactly as it was.

use std::path::{Path, PathBuf};

use super::destination::{Destination, IfOccupied};
use super::folder_state::FolderState;
use crate::base::error::{Result, bad_input};
use crate::base::input::Named;
use crate::experiment::definition::CellInfo;
use crate::experiment::results::tables::SummaryRow;
use crate::render::table::FileRow;
use crate::run::store::{
    CellKey, CellOutcome, Folder, GamesFormat, JOURNAL, Journal, Keep, Manifest, RunKind,
    WORK_FOLDER,
};

pub struct Decision {
    /// The journal that the run goes on from. With any other, an unfinished run is given up.
    pub journal: Option<PathBuf>,
    pub games: Option<GamesFormat>,
    /// What the user may not expect.
    pub notes: Vec<String>,
}

enum Action<'a> {
    /// Begin with nothing, and replace whatever is there.
    Start,
    /// Go on from the working journal.
    Continue(&'a Manifest),
    /// Play a finished run's games again.
    Repeat(&'a Manifest),
    /// Go on from a finished run's journal.
    Extend(&'a Manifest),
}

fn action<'a>(
    folder: &'a Folder,
    new: &Manifest,
    if_occupied: IfOccupied,
    notes: &mut Vec<String>,
) -> Result<Action<'a>> {
    use FolderState::{Empty, Finished, HalfReplaced, Other, Unfinished};
    use IfOccupied::{Refuse, Replace, Resume};

    let place = folder.path().display();
    let is_older_reproduction = |old: &Manifest| {
        let kind = |run: &Manifest| (run.kind, run.shard, run.selection.is_whole());
        new.kind.is_reproduction() && kind(old) == kind(new)
    };
    Ok(match (if_occupied, FolderState::of(folder, new, if_occupied == Resume)?) {
        (Replace, _) | (_, Empty) => Action::Start,
        (Refuse | Resume, Unfinished(run)) => Action::Continue(run),
        (Refuse, Finished(run)) => Action::Repeat(run),
        (Resume, Finished(run)) => Action::Extend(run),
        (_, HalfReplaced { other, .. }) if !other.reproducible => Err(bad_input!(
            "{place} also holds an unfinished run, whose games cannot be played again. To give it \
             up and go back to this one, delete {}",
            folder.path().join(WORK_FOLDER).display()
        ))?,
        (Resume, HalfReplaced { finished, .. }) => {
            notes.push(format!(
                "the unfinished run that was to replace this one in {place} is given up"
            ));
            Action::Extend(finished)
        }
        (Resume, Other { why, .. }) => Err(bad_input!("cannot resume the run in {place}: {why}"))?,
        (Refuse, Other { other, .. } | HalfReplaced { other, .. })
            if is_older_reproduction(other) =>
        {
            Action::Start
        }
        (Refuse, HalfReplaced { why, .. }) if new.kind == RunKind::Run => Err(bad_input!(
            "{place} also holds an unfinished, different run: {why}. To give it up and go back to this one, add --resume"
        ))?,
        (Refuse, Other { other, why } | HalfReplaced { other, why, .. }) => {
            let can_resume = new.kind == RunKind::Run && other.obstacle(new, |_| true).is_none();
            let resume = if can_resume { "add to it with --resume, " } else { "" };
            Err(bad_input!(
                "{place} holds a different run: {why}. Choose another --out, {resume}or replace it with --force"
            ))?
        }
    })
}

/// For a run that will write the files `names`.
pub fn decide_run(
    folder: &Folder,
    new: &Manifest,
    destination: &Destination,
    names: &[String],
) -> Result<Decision> {
    folder.reserve(names)?;
    let (place, mut notes) = (folder.path().display(), Vec::new());
    let (earlier, is_finished, journal) =
        match action(folder, new, destination.if_occupied, &mut notes)? {
            Action::Start => {
                return Ok(Decision { journal: None, games: destination.games, notes });
            }
            Action::Continue(run) => (run, false, Some(folder.working_journal())),
            Action::Repeat(run) => (run, true, None),
            Action::Extend(run) => (run, true, Some(folder.path().join(JOURNAL))),
        };
    let (journal, plan) = (journal.filter(|path| !Journal::is_blank(path)), &earlier.experiment);
    if journal.is_some() && !plan.external.is_empty() && plan.contents.is_empty() {
        notes.push(format!("the run in {place} has no hash of its programs, so it is not known whether they have changed since"));
    }
    if let Some(path) =
        journal.as_deref().filter(|path| Journal::open(path, false).is_ok_and(|it| !it.is_whole()))
    {
        notes.push(format!(
            "{} is cut short or damaged, so the games from there on are played again",
            path.display()
        ));
    }
    let has_turns = journal.as_deref().map_or(Ok(true), Journal::keeps_turns)?;
    // An unfinished run that keeps no turns was allowed to drop the games when it began.
    let written = if is_finished || has_turns { games_to_keep(folder, new)? } else { None };
    let (journal, games) = match (has_turns, destination.games, written) {
        (false, Some(_), None) => Err(bad_input!(
            "the run in {place} did not keep its turns: go on with --no-games, or start again with --force"
        ))?,
        // The games file can only be made by playing them again.
        (false, wanted, Some(written)) => (None, wanted.or(Some(written))),
        (_, wanted, written) => (journal, wanted.or(written)),
    };
    if let (None, Some(name)) = (destination.games, games.map(GamesFormat::file_name)) {
        notes.push(format!("{place} holds {name}, so the games are written despite --no-games"));
    }
    if is_finished && !holds_unrepeatable_games(journal.as_deref(), earlier, new)? {
        let way_on = match destination.if_occupied == IfOccupied::Resume {
            true => format!(", and its {JOURNAL} does not hold them whole. Choose another --out,"),
            false => ". Keep them with --resume, choose another --out,".into(),
        };
        return Err(bad_input!(
            "{place} holds games that cannot be played again{way_on} or replace them with --force"
        ));
    }
    Ok(Decision { journal, games, notes })
}

/// The format of the games file of a finished run that `new` goes on from.
fn games_to_keep(folder: &Folder, new: &Manifest) -> Result<Option<GamesFormat>> {
    match &folder.finished {
        Some(old) if old.kind == RunKind::Run && old.obstacle(new, |_| true).is_none() => {
            GamesFormat::of_run(folder.path(), old)
        }
        // A kill in the middle of a commit leaves the file with no manifest.
        None if new.kind == RunKind::Run => {
            Ok(GamesFormat::all().find(|it| folder.owns(&folder.path().join(it.file_name()))))
        }
        _ => Ok(None),
    }
}

/// For the tables `names` of `analyze`, from the file `games`. `has_same_summary` tells apart two
/// files with the same players and sizes. It gives the manifest to store, and what else stays.
pub fn decide_analysis(
    folder: &Folder,
    new: Manifest,
    if_occupied: IfOccupied,
    (games, names): (&Path, &[String]),
    has_same_summary: impl Fn() -> bool,
) -> Result<(Manifest, Keep)> {
    folder.reserve(names)?;
    let place = folder.path().display();
    let is_alike = |old: &&Manifest| old.difference(&new).is_none() && old.cells == new.cells;
    match folder.finished.as_ref().filter(is_alike) {
        Some(own) if own.kind != RunKind::Analysis => {
            let keep =
                if own.experiment == new.experiment { Keep::Everything } else { Keep::Sources };
            return Ok((
                Manifest { experiment: new.experiment, caveats: new.caveats, ..own.clone() },
                keep,
            ));
        }
        Some(_) if has_same_summary() => return Ok((new, Keep::Everything)),
        _ if folder.owns(games) => {
            return Err(bad_input!(
                "the games differ from those of the run in {place}, which would be lost: choose another --out"
            ));
        }
        _ => {}
    }
    match (action(folder, &new, if_occupied, &mut Vec::new())?, &folder.finished) {
        (Action::Start, _) | (_, None) => Ok((new, Keep::Nothing)),
        (Action::Continue(_) | Action::Repeat(_) | Action::Extend(_), Some(_)) => Err(bad_input!(
            "{place} holds the tables of other games: choose another --out, or replace them with --force"
        )),
    }
}

/// Which of the folder's other files still hold, now that the run `new` has ended.
pub fn what_stays(folder: &Folder, new: &Manifest) -> Keep {
    let has_same_games = |old: &&Manifest| {
        old.kind == RunKind::Run && old.difference(new).is_none() && old.cells == new.cells
    };
    match folder.finished.as_ref().filter(has_same_games) {
        // Other games can have the same sizes and examples.
        Some(_) if !new.reproducible && !folder.is_unchanged(SummaryRow::FILE) => Keep::Nothing,
        // A review has intervals of its own.
        Some(old) if old.experiment.inference == new.experiment.inference => Keep::AllButTables,
        Some(_) if new.reproducible => Keep::Sources,
        _ => Keep::Nothing,
    }
}

/// Whether `new` will find in a journal every game of `old` that cannot be played again.
fn holds_unrepeatable_games(
    journal: Option<&Path>,
    old: &Manifest,
    new: &Manifest,
) -> Result<bool> {
    let Some(path) = journal.filter(|_| !old.reproducible) else { return Ok(old.reproducible) };
    let journal = Journal::open(path, false)?;
    let is_held = |(cell, outcome): (&CellInfo, &CellOutcome)| {
        !cell.unrepeatable
            || 2 * journal.pairs(CellKey::new(&new.experiment, cell)) >= outcome.games
    };
    Ok(old.experiment.cells.iter().zip(&old.cells).all(is_held))
}
