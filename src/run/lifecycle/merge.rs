//! Joining shards into the run that they are parts of.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::open_run::{Destination, OpenRun};
use super::play::play_to_the_end;
use crate::base::error::{Result, bad_input};
use crate::experiment::definition::{BUNDLE_FOLDER, CellInfo, Experiment, Shard};
use crate::experiment::results::Findings;
use crate::run::store::identity::Reproduction;
use crate::run::store::{
    Games, JOURNAL, Job, Journal, Manifest, ProgramTraces, Workplace, is_games_file, read_manifest,
};
use crate::run::tournament::Runner;
use crate::stats::Design;

/// All the shards of one run, found to be whole and to belong together.
pub struct Shards {
    /// That of one of them.
    pub manifest: Manifest,
    pub destination: Destination,
    journals: Vec<Journal>,
    bundle: Vec<(String, Vec<u8>)>,
}

struct ShardFolder<'a> {
    folder: &'a Path,
    manifest: Manifest,
    shard: Shard,
}

impl Shards {
    /// The games will be written if every shard kept their turns and `destination` wants them.
    pub fn read(folders: &[PathBuf], mut destination: Destination) -> Result<Self> {
        let mut parts: Vec<ShardFolder> =
            folders.iter().map(|folder| ShardFolder::read(folder)).try_collect()?;
        check_belong_together(&parts)?;
        parts.sort_by_key(|part| part.shard.index);
        check_complete(&parts)?;
        let out = destination.folder.canonicalize().ok();
        if let Some(part) = parts.iter().find(|part| part.folder.canonicalize().ok() == out) {
            return Err(bad_input!(
                "--out: {} is one of the shards: name a new folder",
                part.folder.display()
            ));
        }
        let journals: Vec<Journal> = parts.iter().map(ShardFolder::journal).try_collect()?;
        let kept_games =
            |part: &ShardFolder| part.manifest.files.iter().any(|name| is_games_file(name));
        destination.games.take_if(|_| !parts.iter().all(kept_games));

        // An earlier release kept no experiment in its shards, and its manifests tell less.
        let bundles = parts.iter().map(ShardFolder::bundle).enumerate();
        let (index, bundle) =
            bundles.filter_map(|(index, bundle)| Some((index, bundle?))).next().unwrap_or_default();
        let mut manifest = parts.swap_remove(index).manifest;
        for part in parts {
            manifest.programs.add(part.manifest.programs);
        }
        Ok(Self { manifest, destination, journals, bundle })
    }

    /// Gives a run that has just begun every pair of the shards.
    pub fn fill(&self, mut open: OpenRun) -> Result<OpenRun> {
        let has_turns = self.journals.iter().all(Journal::has_turns);
        open.games.take_if(|_| !has_turns);
        open.job.journal = Journal::create(&open.job.booking.workplace.journal(), has_turns)?;
        open.job.journal.interleave(&self.journals).map(|()| open)
    }

    /// Joins the shards of one experiment.
    pub fn merge(self, runner: &Runner) -> Result<Findings> {
        let experiment = Experiment::played(self.manifest.job.plan(), self.bundle.clone());
        let games = Games::to_be_played(experiment.plan.clone(), Shard::WHOLE);
        let mut manifest = Manifest::new(Job::Run(games));
        manifest.programs.loaded.clone_from(&self.manifest.programs.loaded);
        let names = self.destination.files_of(&experiment);
        let open = OpenRun::begin(&self.destination, manifest, &names, runner)?;
        play_to_the_end(self.fill(open)?, &experiment, runner)
    }
}

impl<'a> ShardFolder<'a> {
    fn read(folder: &'a Path) -> Result<Self> {
        let name = folder.display();
        if Workplace::of(folder).unfinished()?.is_some() {
            return Err(bad_input!(
                "the shard in {name} is unfinished: run it again with --resume"
            ));
        }
        let mut manifest = read_manifest(folder)?.ok_or_else(|| match folder.is_dir() {
            true => bad_input!("{name} holds no finished run: it has no manifest.json"),
            false => bad_input!("{name} is not a folder"),
        })?;
        let has_journal = manifest.lists(JOURNAL);
        // With its own shard taken out, it can be held against the others.
        let shard = match &mut manifest.job {
            Job::Run(Games { shard, .. }) | Job::Reproduce(Reproduction { shard, .. })
                if has_journal =>
            {
                std::mem::replace(shard, Shard::WHOLE)
            }
            _ => return Err(bad_input!("{name} is not a shard: it was not made with --shard")),
        };
        Ok(Self { folder, manifest, shard })
    }

    /// The experiment's files, if they are all there.
    fn bundle(&self) -> Option<Vec<(String, Vec<u8>)>> {
        let is_bundled = |name: &&String| {
            name.strip_prefix(BUNDLE_FOLDER).is_some_and(|it| !it.contains(['/', '\\']))
        };
        let read =
            |name: &String| Some((name.clone(), std::fs::read(self.folder.join(name)).ok()?));
        let files: Vec<_> =
            self.manifest.files.iter().filter(is_bundled).map(read).collect::<Option<_>>()?;
        Some(files).filter(|files| !files.is_empty())
    }

    fn journal(&self) -> Result<Journal> {
        let path = self.folder.join(JOURNAL);
        let incomplete = || {
            bad_input!(
                "shard {} in {} is unfinished: its {JOURNAL} is missing, cut short or \
                 damaged. Run it again with --resume",
                self.shard,
                self.folder.display()
            )
        };
        if !path.is_file() {
            return Err(incomplete());
        }
        let journal = Journal::open_to_read(&path)?;
        match self.manifest.job.games().is_none_or(|games| journal.holds(games, |_| true)) {
            true => Ok(journal),
            false => Err(incomplete()),
        }
    }
}

/// All that a cell's games are counted by. Its players' names may be spelt otherwise.
fn set_up(cell: &CellInfo) -> (&str, Design, &[String]) {
    (&cell.cell, cell.design, &cell.axes)
}

fn check_belong_together(parts: &[ShardFolder]) -> Result<()> {
    let first = &parts[0];
    // What the shards so far know of the programs, as no one of them need have seen it all.
    let mut programs = ProgramTraces::default();
    for ShardFolder { folder, manifest, shard } in parts {
        let (count, first_count) = (shard.count, first.shard.count);
        let alike = Manifest { programs: programs.clone(), ..first.manifest.clone() };
        programs.add(manifest.programs.clone());
        let why = (manifest.relation(&alike).difference())
            .or_else(|| {
                (count != first_count)
                    .then(|| format!("it is one of {count} shards, not {first_count}"))
            })
            .or_else(|| {
                let (one, other) =
                    (&manifest.job.games()?.experiment, &alike.job.games()?.experiment);
                let same = one.cells.iter().map(set_up).eq(other.cells.iter().map(set_up))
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
fn check_complete(parts: &[ShardFolder]) -> Result<()> {
    let is_repeat = |pair: &&[ShardFolder]| pair[0].shard == pair[1].shard;
    let repeats = parts.windows(2).filter(is_repeat).map(|pair| {
        let (one, other) = (pair[0].folder.display(), pair[1].folder.display());
        format!("shard {} is repeated, in {one} and {other}", pair[0].shard)
    });
    let count = parts[0].shard.count;
    let is_missing = |index: &u64| parts.binary_search_by_key(index, |p| p.shard.index).is_err();
    let missing =
        (1..=count).filter(is_missing).map(|index| format!("shard {index}/{count} is missing"));
    let problems = repeats.chain(missing).take(50).join("; ");
    if problems.is_empty() { Ok(()) } else { Err(bad_input!("{problems}")) }
}
