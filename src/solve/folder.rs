//! A solve in its folder: claiming it, clearing it, and taking tables from another.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::counts::{EndgameRow, SectorRow};
use super::index::sector::Sector;
use super::tablebase::lookup::{LABEL, Tablebase};
use super::value::rules::ValueRules;
use crate::base::disk::{lock, remove, write_atomically};
use crate::base::error::{OnPath, Result, bad_input};
use crate::render::table::FileRow;

/// It is a file of its own, because on Windows a locked file cannot be read.
const LOCK: &str = "tables.lock";

/// The tables of both kinds.
fn files(tables: &Tablebase) -> impl Iterator<Item = PathBuf> {
    let timed = tables.distances.sectors().into_iter().map(|sector| tables.distances.path(sector));
    let untimed = tables.wdl.sectors().into_iter().map(|sector| tables.wdl.path(sector));
    timed.chain(untimed)
}

/// Refuses a folder that holds another game's tables, or someone else's files of the same names,
/// such as that of the `counts` which this solve will write.
pub fn check_folder(tables: &Tablebase, counts: &str) -> Result<()> {
    let (folder, name) = (&tables.folder, tables.folder.display());
    let in_the_way = files(tables).chain([folder.join(counts)]).find(|path| path.exists());
    match (Tablebase::variant_in(folder)?, in_the_way) {
        _ if folder.is_file() => Err(bad_input!("{name} is a file: name a folder for the tables")),
        (Some(other), _) if other != tables.variant => Err(bad_input!(
            "{name} holds the tables of {other}. Choose another --out, or replace them with --force"
        )),
        (None, Some(file)) => Err(bad_input!(
            "{} is in the way, and has no {LABEL} beside it, so it is left alone: move it, or \
             choose another --out",
            file.display()
        )),
        _ => Ok(()),
    }
}

/// Labels the folder, and keeps other solves out of it while the lock lives.
pub fn claim_folder(tables: &Tablebase) -> Result<File> {
    let (folder, label) = (&tables.folder, tables.folder.join(LABEL));
    let lock = lock_folder(folder)?;
    if !label.exists() {
        write_atomically(&label, tables.label())?;
    }
    Ok(lock)
}

/// Removes what an earlier solve wrote.
pub fn clear_folder(folder: &Path) -> Result<()> {
    if Tablebase::variant_in(folder)?.is_none() {
        return Ok(());
    }
    let (tables, _lock) = (Tablebase::open(folder)?, lock_folder(folder)?);
    let others = [EndgameRow::FILE, SectorRow::FILE, LABEL].map(|name| folder.join(name));
    files(&tables).chain(others).try_for_each(|path| remove(fs::remove_file, &path))
}

fn lock_folder(folder: &Path) -> Result<File> {
    let locked = fs::create_dir_all(folder).and_then(|()| lock(&folder.join(LOCK)));
    locked.map_err(|cause| bad_input!("cannot use {}: {cause}", folder.display()))
}

/// Takes those of another game's tables without distances whose values hold here too, and tells
/// how many. They are linked where the disk allows that, and else copied.
pub fn reuse_tables(
    tables: &Tablebase,
    other: &Tablebase,
    most_pieces: Option<u32>,
) -> Result<usize> {
    let (ours, theirs) = (&tables.wdl, &other.wdl);
    let mut shared = Sector::all(&tables.variant.rules);
    let rules_in = |of: &Tablebase, sector| ValueRules::in_sector(&of.variant.rules, sector);
    shared.retain(|&it| theirs.has(it) && rules_in(other, it) == rules_in(tables, it));
    if shared.is_empty() {
        let (folder, variant) = (other.folder.display(), tables.variant);
        return Err(bad_input!("{folder} has no table of `solve --wdl` that holds for {variant}"));
    }
    shared.retain(|&sector| sector.is_within(most_pieces) && !ours.has(sector));
    let _lock = if shared.is_empty() { None } else { Some(claim_folder(tables)?) };
    for &sector in &shared {
        let (from, to) = (theirs.path(sector), ours.path(sector));
        let part = to.with_extension("part");
        let copy = |_| fs::copy(&from, &part).and_then(|_| fs::rename(&part, &to));
        fs::hard_link(&from, &to).or_else(copy).on(&to)?;
    }
    Ok(shared.len())
}
