//! A solve in its folder: claiming it, clearing it, and taking tables from another.

use std::fs::{self, File};
use std::path::PathBuf;

use itertools::chain;

use super::index::sector::Sector;
use super::tablebase::census::Censuses;
use super::tablebase::holes::COUNTS_FILES;
use super::tablebase::lookup::{LABEL, Tablebase};
use super::value::rules::ValueRules;
use crate::base::disk::is_same_file;
use crate::base::disk::{lock, remove, write_atomically};
use crate::base::error::{OnPath, Result, bad_input};

/// It is a file of its own, because on Windows a locked file cannot be read.
const LOCK: &str = "tables.lock";

/// The tables of both kinds.
fn files(tables: &Tablebase) -> impl Iterator<Item = PathBuf> {
    let timed = tables.distances.sectors().into_iter().map(|sector| tables.distances.path(sector));
    let untimed = tables.wdl.sectors().into_iter().map(|sector| tables.wdl.path(sector));
    timed.chain(untimed)
}

/// What a solve will do to its folder before it solves anything. All of it is decided from looking
/// alone, so that a refusal changes nothing.
pub struct Preparation {
    /// The folder as it will be by then.
    pub tables: Tablebase,
    /// The tables that are to be removed.
    replaced: Option<Tablebase>,
    /// Another game's tables without distances, and those of them that hold here too.
    reused: Option<(Tablebase, Vec<Sector>)>,
}

impl Preparation {
    /// Refuses a folder that holds another game's tables, unless it `replaces` them, or someone
    /// else's files of the same names, such as that of the `counts` which this solve will write.
    pub fn new(mut tables: Tablebase, counts: &str, replaces: bool) -> Result<Self> {
        let (folder, name) = (&tables.folder, tables.folder.display());
        let in_the_way = files(&tables).chain([folder.join(counts)]).find(|path| path.exists());
        let replaced = match (Tablebase::variant_in(folder)?, in_the_way) {
            _ if folder.is_file() => {
                Err(bad_input!("{name} is a file: name a folder for the tables"))?
            }
            (Some(_), _) if replaces => Some(Tablebase::open_as_it_is(folder)?),
            (Some(other), _) if other != tables.variant => Err(bad_input!(
                "{name} holds the tables of {other}. Choose another --out, or replace them with --force"
            ))?,
            (None, Some(file)) => Err(bad_input!(
                "{} is in the way, and has no {LABEL} beside it, so it is left alone: move it, or \
                 choose another --out",
                file.display()
            ))?,
            _ => None,
        };
        if replaced.is_some() {
            tables.distances.assume([]);
            tables.wdl.assume([]);
        }
        Ok(Self { tables, replaced, reused: None })
    }

    /// Picks those of another game's tables without distances whose values hold here too, checks
    /// them, and gives the census of each.
    pub fn reuse(&mut self, mut other: Tablebase, most_pieces: Option<u32>) -> Result<Censuses> {
        let (tables, folder) = (&mut self.tables, other.folder.display());
        if self.replaced.is_some() && is_same_file(&other.folder, &tables.folder) {
            return Err(bad_input!("{folder} is also --out, whose tables --force would remove"));
        }
        let mut shared = Sector::all(&tables.variant.rules);
        let rules_in = |of: &Tablebase, sector| ValueRules::in_sector(&of.variant.rules, sector);
        shared.retain(|&it| other.wdl.has(it) && rules_in(&other, it) == rules_in(tables, it));
        if shared.is_empty() {
            return Err(bad_input!(
                "{folder} has no table of `solve --wdl` that holds for {}",
                tables.variant
            ));
        }
        shared.retain(|&sector| sector.is_within(most_pieces) && !tables.wdl.has(sector));
        other.wdl.assume(shared.clone());
        tables.wdl.assume([tables.wdl.sectors(), shared.clone()].concat());
        other.wdl.censuses().inspect(|_| self.reused = Some((other, shared)))
    }

    pub fn changes_folder(&self) -> bool {
        self.replaced.is_some() || self.reused.as_ref().is_some_and(|it| !it.1.is_empty())
    }

    /// The bytes that removing tables will free.
    pub fn freed(&self) -> u64 {
        let files = self.replaced.iter().flat_map(files);
        files.filter_map(|path| Some(path.metadata().ok()?.len())).sum()
    }

    /// Removes and takes tables, and labels the folder. Other solves keep out of it while the lock lives.
    pub fn carry_out(&mut self) -> Result<File> {
        let (folder, label) = (&self.tables.folder, self.tables.folder.join(LABEL));
        let lock = fs::create_dir_all(folder).and_then(|()| lock(&folder.join(LOCK)));
        let lock = lock.map_err(|cause| bad_input!("cannot use {}: {cause}", folder.display()))?;
        if let Some(old) = self.replaced.take() {
            let counts = COUNTS_FILES.map(|name| folder.join(name));
            chain!(counts, files(&old), [label.clone()])
                .try_for_each(|path| remove(fs::remove_file, &path))?;
        }
        if !label.exists() {
            write_atomically(&label, self.tables.label())?;
        }
        // They are linked where the disk allows that, and else copied.
        for (other, sectors) in self.reused.take().iter() {
            for (from, to) in
                sectors.iter().map(|&it| (other.wdl.path(it), self.tables.wdl.path(it)))
            {
                let part = to.with_extension("part");
                let copy = |_| fs::copy(&from, &part).and_then(|_| fs::rename(&part, &to));
                fs::hard_link(&from, &to).or_else(copy).on(&to)?;
            }
        }
        self.tables.look_for_tables();
        Ok(lock)
    }
}
