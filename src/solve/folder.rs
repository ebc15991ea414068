//! A solve in its folder: locking it, taking tables from another, and replacing those that it has.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use itertools::{Itertools, chain};

use super::index::sector::Sector;
use super::tablebase::census::Censuses;
use super::tablebase::holes::COUNTS_FILES;
use super::tablebase::label::{LABEL, Label};
use super::tablebase::lookup::Tablebase;
use super::value::rules::ValueRules;
use crate::base::disk::{lock, remove, write_atomically};
use crate::base::error::{OnPath, Result, bad_input};

/// It is a file of its own, because on Windows a locked file cannot be read.
const LOCK: &str = "tables.lock";
/// Where tables are solved that are to replace those of the folder, which stay whole meanwhile.
const REPLACEMENT: &str = ".replacement";

/// The tables of all kinds. One without distances counts as solved, so it comes after its companion.
fn files(tables: &Tablebase) -> impl Iterator<Item = PathBuf> {
    chain!(tables.distances.paths(), tables.ways.paths(), tables.wdl.paths())
}

fn same_name_in(folder: &Path, file: &Path) -> PathBuf {
    folder.join(file.file_name().unwrap_or_default())
}

/// Whether their folder says that it is for their game.
fn is_labelled(tables: &Tablebase) -> bool {
    Label::read(&tables.folder).is_ok_and(|label| label == Some(tables.label))
}

/// What a solve will do to its folder before it solves anything. All of it is decided from looking
/// alone, so that a refusal changes nothing.
pub struct Preparation {
    /// The folder that is solved into, as it will be by then.
    pub tables: Tablebase,
    /// The tables that those are to replace.
    replaced: Option<Tablebase>,
    /// Those of another game's tables that hold here too.
    reused: Option<Tablebase>,
}

impl Preparation {
    /// Refuses a folder with someone else's files of the same names, such as that of the `counts` which
    /// this solve will write.
    pub fn new(tables: Tablebase, counts: &str, replaces: bool) -> Result<Self> {
        let folder = &tables.folder;
        if folder.is_file() {
            return Err(bad_input!("{} is a file: name a folder for the tables", folder.display()));
        }
        let in_the_way = files(&tables).chain([folder.join(counts)]).find(|path| path.exists());
        match (Label::read(folder)?, in_the_way) {
            (None, Some(file)) => Err(bad_input!(
                "{} is in the way, and has no {LABEL} beside it, so it is left alone: move it, or \
                 choose another --out",
                file.display()
            )),
            (Some(_), _) if replaces => {
                let mut beside =
                    Tablebase::labelled(tables.label, &folder.join(REPLACEMENT), tables.cpu);
                if !is_labelled(&beside) {
                    beside.distances.assume([]);
                    beside.wdl.assume([]);
                    beside.ways.assume([]);
                }
                Ok(Self {
                    tables: beside,
                    replaced: Some(Tablebase::open_as_it_is(folder)?),
                    reused: None,
                })
            }
            _ => Ok(Self { tables, replaced: None, reused: None }),
        }
    }

    /// Picks those of another game's tables without distances whose values hold here too, checks
    /// them, and gives the census of each.
    pub fn reuse(&mut self, mut other: Tablebase, most_pieces: Option<u32>) -> Result<Censuses> {
        let (tables, folder) = (&mut self.tables, other.folder.display());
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
        // Any other table of distances names `full_board` even where that does not matter.
        let has_steps = |sector: &Sector| sector.is_three_piece_ending() && !other.label.is_early;
        let timed = shared.iter().copied().filter(has_steps).collect_vec();
        tables.distances.take_from(&mut other.distances, &timed)?;
        tables.ways.take_from(&mut other.ways, &shared)?;
        let censuses = tables.wdl.take_from(&mut other.wdl, &shared)?;
        self.reused = Some(other);
        Ok(censuses)
    }

    pub fn changes_folder(&self) -> bool {
        self.replaced.is_some()
            || self.reused.as_ref().is_some_and(|other| files(other).next().is_some())
    }

    /// Labels the folder, and takes tables. Other solves keep out of it while the lock lives.
    pub fn carry_out(&mut self) -> Result<File> {
        let folder = &self.tables.folder;
        let locked = &self.replaced.as_ref().unwrap_or(&self.tables).folder;
        let lock = fs::create_dir_all(locked).and_then(|()| lock(&locked.join(LOCK)));
        let lock = lock.map_err(|cause| bad_input!("cannot use {}: {cause}", locked.display()))?;
        // An unfinished replacement goes on only as the same game.
        if self.replaced.is_some() && !is_labelled(&self.tables) {
            remove(fs::remove_dir_all, folder)?;
            fs::create_dir(folder).on(folder)?;
        }
        let label = folder.join(LABEL);
        if !label.exists() {
            write_atomically(&label, Label::text(self.tables.variant))?;
        }
        // They are linked where the disk allows that, and else copied.
        for from in self.reused.take().iter().flat_map(files) {
            let to = same_name_in(folder, &from);
            let part = to.with_extension("part");
            let copy = |_| fs::copy(&from, &part).and_then(|_| fs::rename(&part, &to));
            fs::hard_link(&from, &to).or_else(copy).on(&to)?;
        }
        self.tables.look_for_tables();
        Ok(lock)
    }

    /// Puts finished tables in the place of those that they replace. If this is cut short, the label
    /// is still that of every table beside it.
    pub fn put_in_place(&mut self) -> Result<()> {
        let Some(old) = self.replaced.take() else { return Ok(()) };
        let counts = COUNTS_FILES.map(|name| old.folder.join(name));
        chain(counts, files(&old)).try_for_each(|path| remove(fs::remove_file, &path))?;
        write_atomically(&old.folder.join(LABEL), Label::text(self.tables.variant))?;
        self.tables.look_for_tables();
        // While they are only linked, a kill leaves the replacement whole.
        let move_up = |path: PathBuf| {
            let to = same_name_in(&old.folder, &path);
            fs::hard_link(&path, &to).or_else(|_| fs::rename(&path, &to)).on(&path)
        };
        files(&self.tables).try_for_each(move_up)?;
        remove(fs::remove_dir_all, &std::mem::replace(&mut self.tables.folder, old.folder))
    }
}
