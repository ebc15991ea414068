//! A solve in its folder: claiming it, and clearing it.

use std::fs::{self, File};
use std::path::Path;

use super::endgames::EndgameRow;
use super::tables::{LABEL, Tables};
use crate::disk::{lock, remove, write_atomically};
use crate::error::{Result, bad_input};
use crate::table::FileRow;

/// Refuses a folder that holds another game's tables, or someone else's files of the same names.
pub fn check_folder(tables: &Tables) -> Result<()> {
    let (folder, name) = (&tables.folder, tables.folder.display());
    let ours = tables.sectors().into_iter().map(|sector| tables.path(sector));
    let in_the_way = ours.chain([folder.join(EndgameRow::FILE)]).find(|path| path.exists());
    match (Tables::variant_in(folder)?, in_the_way) {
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
pub fn claim_folder(tables: &Tables) -> Result<File> {
    let path = tables.folder.join(LABEL);
    if !path.exists() {
        let unusable = |cause| bad_input!("cannot use {}: {cause}", tables.folder.display());
        fs::create_dir_all(&tables.folder).map_err(unusable)?;
        write_atomically(&path, tables.label())?;
    }
    lock_label(&tables.folder)
}

/// Removes what an earlier solve wrote.
pub fn clear_folder(folder: &Path) -> Result<()> {
    if Tables::variant_in(folder)?.is_none() {
        return Ok(());
    }
    let (tables, _lock) = (Tables::open(folder)?, lock_label(folder)?);
    let files = tables.sectors().into_iter().map(|sector| tables.path(sector));
    let mut files = files.chain([EndgameRow::FILE, LABEL].map(|name| folder.join(name)));
    files.try_for_each(|path| remove(fs::remove_file, &path))
}

fn lock_label(folder: &Path) -> Result<File> {
    let locked = lock(&folder.join(LABEL));
    locked.map_err(|cause| bad_input!("cannot use {}: {cause}", folder.display()))
}
