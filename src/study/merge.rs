//! Joining shards into the run that they are parts of.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::reproduce::{self, Reproduction};
use super::run;
use super::sitting::{Destination, Sitting};
use crate::claims::Findings;
use crate::error::{Result, bad_input};
use crate::experiment::Experiment;
use crate::store::{Folder, JOURNAL, Manifest, RunKind, is_games_file};
use crate::tournament::{CellKey, Journal, Shard, Tournament};

pub enum Merged {
    Run(Box<Findings>),
    Reproduction(Reproduction),
}

struct Part<'a> {
    folder: &'a Path,
    manifest: Manifest,
}

/// The games are written if every shard kept their turns and `destination` wants them.
pub fn merge(
    folders: &[PathBuf],
    tournament: &Tournament,
    mut destination: Destination,
) -> Result<Merged> {
    let mut parts: Vec<Part> = folders.iter().map(|folder| Part::read(folder)).try_collect()?;
    check_belong_together(&parts)?;
    parts.sort_by_key(|part| part.manifest.shard.index);
    check_complete(&parts)?;
    let out = destination.folder.canonicalize().ok();
    if let Some(part) = parts.iter().find(|part| part.folder.canonicalize().ok() == out) {
        return Err(bad_input!(
            "--out: {} is one of the shards: name a new folder",
            part.folder.display()
        ));
    }
    let journals: Vec<Journal> = parts.iter().map(Part::journal).try_collect()?;
    let kept_games = |part: &Part| part.manifest.files.iter().any(|name| is_games_file(name));
    destination.games.take_if(|_| !parts.iter().all(kept_games));

    let Manifest { kind, experiment: plan, .. } = parts.swap_remove(0).manifest;
    let fill = |mut sitting: Sitting| {
        let has_turns = journals.iter().all(Journal::has_turns);
        sitting.journal = Journal::create(&sitting.folder.working_journal(), has_turns)?;
        sitting.journal.interleave(&journals).map(|()| sitting)
    };
    if kind == RunKind::Run {
        let sitting = fill(run::begin(&plan, Shard::WHOLE, &destination)?)?;
        let experiment = Experiment { plan, cells: Vec::new(), notes: Vec::new() };
        return Ok(Merged::Run(Box::new(run::finish(sitting, &experiment, tournament)?)));
    }
    let programme = reproduce::Programme::new(kind == RunKind::ReproduceQuick, Some(plan.seed))?;
    let sitting = fill(programme.begin(Shard::WHOLE, &destination)?)?;
    programme.finish(sitting, tournament).map(Merged::Reproduction)
}

impl<'a> Part<'a> {
    fn read(folder: &'a Path) -> Result<Self> {
        let name = folder.display();
        match Manifest::read(folder)? {
            _ if Folder::is_unfinished(folder) => {
                Err(bad_input!("the shard in {name} is unfinished: run it again with --resume"))
            }
            None if !folder.is_dir() => Err(bad_input!("{name} is not a folder")),
            None => Err(bad_input!("{name} holds no finished run: it has no manifest.json")),
            Some(manifest) if !manifest.files.iter().any(|file| file == JOURNAL) => {
                Err(bad_input!("{name} is not a shard: it was not made with --shard"))
            }
            Some(manifest) => Ok(Self { folder, manifest }),
        }
    }

    fn journal(&self) -> Result<Journal> {
        let (path, plan, shard) =
            (self.folder.join(JOURNAL), &self.manifest.experiment, self.manifest.shard);
        let incomplete = || {
            bad_input!(
                "shard {shard} in {} is unfinished: its {JOURNAL} is missing, cut short or \
                 damaged. Run it again with --resume",
                self.folder.display()
            )
        };
        if !path.is_file() {
            return Err(incomplete());
        }
        let journal = Journal::open(&path, false)?;
        let is_held = |(cell, outcome): (_, &crate::store::CellOutcome)| {
            2 * journal.pairs(CellKey::new(plan, cell)) >= outcome.games
        };
        match plan.cells.iter().zip(&self.manifest.cells).all(is_held) {
            true => Ok(journal),
            false => Err(incomplete()),
        }
    }
}

fn check_belong_together(parts: &[Part]) -> Result<()> {
    let first = &parts[0];
    for Part { folder, manifest } in parts {
        let (count, first_count) = (manifest.shard.count, first.manifest.shard.count);
        let alike = Manifest { shard: manifest.shard, ..first.manifest.clone() };
        let why = (manifest.difference(&alike))
            .or_else(|| {
                (count != first_count)
                    .then(|| format!("it is one of {count} shards, not {first_count}"))
            })
            .or_else(|| {
                let (one, other) = (&manifest.experiment, &alike.experiment);
                let same = one.cells == other.cells
                    && one.inference == other.inference
                    && one.branching == other.branching;
                (!same).then(|| "its cells or intervals are set up differently".into())
            });
        if let Some(why) = why {
            let (name, first) = (folder.display(), first.folder.display());
            return Err(bad_input!("{name} is from another experiment than {first}: {why}"));
        }
    }
    Ok(())
}

/// `parts` are sorted by shard.
fn check_complete(parts: &[Part]) -> Result<()> {
    let is_repeat = |pair: &&[Part]| pair[0].manifest.shard == pair[1].manifest.shard;
    let repeats = parts.windows(2).filter(is_repeat).map(|pair| {
        let (one, other) = (pair[0].folder.display(), pair[1].folder.display());
        format!("shard {} is repeated, in {one} and {other}", pair[0].manifest.shard)
    });
    let count = parts[0].manifest.shard.count;
    let is_missing =
        |index: &u64| parts.binary_search_by_key(index, |p| p.manifest.shard.index).is_err();
    let missing =
        (1..=count).filter(is_missing).map(|index| format!("shard {index}/{count} is missing"));
    let problems = repeats.chain(missing).take(50).join("; ");
    if problems.is_empty() { Ok(()) } else { Err(bad_input!("{problems}")) }
}
