//! One sitting of a run in its folder: whether it may start there, and what it goes on from.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::claims::Findings;
use crate::error::{OnPath, Result, bad_input};
use crate::experiment::CellInfo;
use crate::report::{Format, tables};
use crate::store::{Folder, GamesFormat, GamesWriter, JOURNAL, Keep, Manifest, RunKind, Timings};
use crate::tournament::{CellKey, CellResult, GameSink, Journal, Tournament};

/// Where a run's files go.
#[derive(Clone)]
pub struct Destination {
    pub folder: PathBuf,
    pub if_occupied: IfOccupied,
    /// `None` for summaries only.
    pub games: Option<GamesFormat>,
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

pub struct Sitting {
    pub folder: Folder,
    pub journal: Journal,
    pub manifest: Manifest,
    games: Option<GamesFormat>,
    began: Instant,
}

impl Sitting {
    /// Claims the folder for the run of `manifest`, which will write the files `names`.
    pub fn begin(
        destination: &Destination,
        manifest: Manifest,
        names: Vec<String>,
    ) -> Result<Self> {
        let mut folder = Folder::open(&destination.folder)?;
        let earlier = earlier_journal(&mut folder, &manifest, destination.if_occupied)?;
        folder.reserve(names)?;
        let (working, needs_turns) = (folder.working_journal(), destination.games.is_some());
        if let Some(earlier) = &earlier {
            if needs_turns && !Journal::keeps_turns(earlier)? {
                return Err(bad_input!(
                    "the run in {} did not keep its turns: go on with --no-games, or \
                     start again with --force",
                    folder.path().display()
                ));
            }
            // A finished run stays whole until this one has finished too.
            if *earlier != working {
                std::fs::copy(earlier, &working).on(earlier)?;
            }
        }
        let journal = match earlier {
            Some(_) => Journal::open(&working, true)?,
            None => Journal::create(&working, needs_turns)?,
        };
        folder.begin(&manifest)?;
        Ok(Self { folder, journal, manifest, games: destination.games, began: Instant::now() })
    }

    /// Plays through the journal, and writes the games under `prefix` if they are wanted.
    pub fn play(
        &mut self,
        tournament: &Tournament,
        experiment: &crate::experiment::Experiment,
        prefix: &str,
    ) -> Result<Vec<CellResult>> {
        let create = |format| GamesWriter::create(&mut self.folder, prefix, format);
        let mut writer = self.games.map(create).transpose()?;
        let sink = writer.as_mut().map(|writer| writer as &mut dyn GameSink);
        let results =
            tournament.play(&experiment.plan, &experiment.cells, Some(&self.journal), sink)?;
        writer.map_or(Ok(()), GamesWriter::finish)?;
        Ok(results)
    }

    pub fn finish(self, tournament: &Tournament, keep_journal: bool) -> Result<()> {
        let Self { mut folder, journal, mut manifest, began, .. } = self;
        drop(journal);
        manifest.timings = timings(tournament, began);
        manifest.files = keep_journal.then(|| JOURNAL.to_owned()).into_iter().collect();
        let has_same_games = |old: &Manifest| {
            old.kind == RunKind::Run
                && old.difference(&manifest).is_none()
                && old.cells == manifest.cells
        };
        let same_games =
            manifest.reproducible && folder.finished.as_ref().is_some_and(has_same_games);
        folder.commit(manifest, if same_games { Keep::Games } else { Keep::Nothing })?;
        folder.abandon()
    }
}

pub fn timings(tournament: &Tournament, began: Instant) -> Timings {
    Timings {
        seconds: began.elapsed().as_millis() as f64 / 1000.0,
        threads: tournament.threads.get(),
        instruction_set: tournament.resources.cpu.name.into(),
    }
}

pub fn write_tables(folder: &mut Folder, prefix: &str, findings: &Findings) -> Result<()> {
    tables::all(findings).try_for_each(|(name, table)| {
        folder.write(&format!("{prefix}{name}"), |to| table.write(Format::Csv, to))
    })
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
        && matches!(new.kind, RunKind::Reproduce | RunKind::ReproduceQuick);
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
