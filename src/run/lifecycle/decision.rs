//! What a command will do to a folder that may hold other work. All of it is decided here, from
//! looking alone, so that a refusal changes nothing.
//!
//! Without `--force`, every game in the folder is kept, or is played again exactly as it was.

use std::path::{Path, PathBuf};

use super::destination::{Destination, IfOccupied};
use crate::base::error::{Result, bad_input};
use crate::experiment::definition::CellInfo;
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

/// For a run that will write the files `names`.
pub fn decide_run(
    folder: &Folder,
    new: &Manifest,
    destination: &Destination,
    names: &[String],
) -> Result<Decision> {
    folder.reserve(names)?;
    let mut decision = Decision { journal: None, games: destination.games, notes: Vec::new() };
    let Some(earlier) = earlier_run(folder, new, destination.if_occupied, &mut decision.notes)?
    else {
        return Ok(decision);
    };
    let (place, is_resumed) =
        (folder.path().display(), destination.if_occupied == IfOccupied::Resume);
    let journal =
        if earlier.is_finished { folder.path().join(JOURNAL) } else { folder.working_journal() };
    decision.journal = Some(journal)
        .filter(|path| (is_resumed || !earlier.is_finished) && !Journal::is_blank(path));
    let old_plan = &earlier.manifest.experiment;
    if decision.journal.is_some() && !old_plan.external.is_empty() && old_plan.contents.is_empty() {
        decision.notes.push(format!("the run in {place} has no hash of its programs, so it is not known whether they have changed since"));
    }
    let has_turns = decision.journal.as_deref().map_or(Ok(true), Journal::keeps_turns)?;

    let continued = folder
        .finished
        .as_ref()
        .filter(|old| old.kind == RunKind::Run && old.obstacle(new, |_| true).is_none());
    // An unfinished run that keeps no turns was allowed to drop the games when it began.
    let written = continued
        .filter(|_| earlier.is_finished || has_turns)
        .and_then(|old| GamesFormat::of_run(folder.path(), old).transpose());
    let written = written.transpose()?;
    if let (None, Some(format)) = (decision.games, written) {
        decision.notes.push(format!(
            "{place} holds {}, so the games are written despite --no-games",
            format.file_name()
        ));
        decision.games = written;
    }
    if decision.games.is_some() && !has_turns {
        if written.is_none() {
            return Err(bad_input!(
                "the run in {place} did not keep its turns: go on with --no-games, or start again with --force"
            ));
        }
        decision.journal = None;
    }
    if earlier.is_finished
        && !holds_unrepeatable_games(decision.journal.as_deref(), earlier.manifest, new)?
    {
        let way_on = match is_resumed {
            true => format!(", and its {JOURNAL} does not hold them whole. Choose another --out,"),
            false => ". Keep them with --resume, choose another --out,".into(),
        };
        return Err(bad_input!(
            "{place} holds games that cannot be played again{way_on} or replace them with --force"
        ));
    }
    Ok(decision)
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
            return Ok((Manifest { experiment: new.experiment, ..own.clone() }, keep));
        }
        Some(_) if has_same_summary() => return Ok((new, Keep::Everything)),
        _ if folder.owns(games) => {
            return Err(bad_input!(
                "the games differ from those of the run in {place}, which would be lost: choose another --out"
            ));
        }
        _ => {}
    }
    let earlier = earlier_run(folder, &new, if_occupied, &mut Vec::new())?;
    match earlier.is_some() && folder.finished.is_some() {
        true => Err(bad_input!(
            "{place} holds the tables of other games: choose another --out, or replace them with --force"
        )),
        false => Ok((new, Keep::Nothing)),
    }
}

/// Which of the folder's other files still hold, now that the run `new` has ended.
pub fn what_stays(folder: &Folder, new: &Manifest) -> Keep {
    let has_same_games = |old: &&Manifest| {
        old.kind == RunKind::Run && old.difference(new).is_none() && old.cells == new.cells
    };
    match folder.finished.as_ref().filter(has_same_games) {
        // Other games can have the same sizes and examples.
        Some(old) if old.experiment == new.experiment && folder.is_unchanged() => Keep::Everything,
        Some(_) if new.reproducible => Keep::Sources,
        _ => Keep::Nothing,
    }
}

struct EarlierRun<'a> {
    manifest: &'a Manifest,
    is_finished: bool,
}

/// The run that `new` repeats or goes on from. With none, it may replace whatever is there.
fn earlier_run<'a>(
    folder: &'a Folder,
    new: &Manifest,
    if_occupied: IfOccupied,
    notes: &mut Vec<String>,
) -> Result<Option<EarlierRun<'a>>> {
    let place = folder.path().display();
    // An unfinished run was already allowed to replace the finished one beside it.
    let (old, is_finished) = match (&folder.unfinished, &folder.finished) {
        _ if if_occupied == IfOccupied::Replace => return Ok(None),
        (Some(old), _) => (old, false),
        (None, Some(old)) => (old, true),
        (None, None) => return Ok(None),
    };
    let why = match if_occupied {
        IfOccupied::Resume => {
            old.obstacle(new, played_cells(old, (!is_finished).then(|| folder.working_journal()))?)
        }
        _ => old.difference(new),
    };
    let Some(why) = why else { return Ok(Some(EarlierRun { manifest: old, is_finished })) };

    let was_to_be_replaced =
        |finished: &&Manifest| !is_finished && finished.obstacle(old, |_| true).is_some();
    let way_back = folder
        .finished
        .as_ref()
        .filter(was_to_be_replaced)
        .filter(|it| it.obstacle(new, |_| true).is_none());
    let replaces_its_like = old.kind == new.kind
        && old.shard == new.shard
        && old.selection.is_whole() == new.selection.is_whole()
        && new.kind.is_reproduction();
    match (if_occupied, way_back) {
        (IfOccupied::Resume, Some(manifest)) if old.reproducible => {
            notes.push(format!(
                "the unfinished run that was to replace this one in {place} is given up"
            ));
            Ok(Some(EarlierRun { manifest, is_finished: true }))
        }
        (_, Some(_)) if !old.reproducible => Err(bad_input!(
            "{place} also holds an unfinished run, whose games cannot be played again. To give it \
             up and go back to this one, delete {}",
            folder.path().join(WORK_FOLDER).display()
        )),
        (IfOccupied::Resume, _) => Err(bad_input!("cannot resume the run in {place}: {why}")),
        _ if replaces_its_like => Ok(None),
        (_, Some(_)) if new.kind == RunKind::Run => Err(bad_input!(
            "{place} also holds an unfinished, different run: {why}. To give it up and go back to this one, add --resume"
        )),
        _ => {
            let can_resume = new.kind == RunKind::Run && old.obstacle(new, |_| true).is_none();
            let resume = if can_resume { "add to it with --resume, " } else { "" };
            Err(bad_input!(
                "{place} holds a different run: {why}. Choose another --out, {resume}or replace it with --force"
            ))
        }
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
