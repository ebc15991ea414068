//! A solve in its folder: claiming it, and summing its tables up in `endgames.csv`.

use std::fs::{self, File};
use std::path::Path;

use itertools::Itertools;

use crate::error::{OnPath, Result, bad_input};
use crate::report::{Format, Table, Value, row};
use crate::solve::{Census, LABEL, Sector, Tables};
use crate::store::{lock, write_atomically};

const ENDGAMES: &str = "endgames.csv";

/// Refuses a folder that holds another game's tables, or someone else's files of the same names.
pub fn check_folder(tables: &Tables) -> Result<()> {
    let (folder, name) = (&tables.folder, tables.folder.display());
    let ours = tables.sectors().into_iter().map(|sector| tables.path(sector));
    let in_the_way = ours.chain([folder.join(ENDGAMES)]).find(|path| path.exists());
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
pub fn claim(tables: &Tables) -> Result<File> {
    let path = tables.folder.join(LABEL);
    if !path.exists() {
        let unusable = |cause| bad_input!("cannot use {}: {cause}", tables.folder.display());
        fs::create_dir_all(&tables.folder).map_err(unusable)?;
        write_atomically(&path, tables.label())?;
    }
    lock_label(&tables.folder)
}

/// Removes what an earlier solve wrote.
pub fn clear(folder: &Path) -> Result<()> {
    if Tables::variant_in(folder)?.is_none() {
        return Ok(());
    }
    let (tables, _lock) = (Tables::open(folder)?, lock_label(folder)?);
    let files = tables.sectors().into_iter().map(|sector| tables.path(sector));
    let files = files.chain([ENDGAMES, LABEL].map(|name| folder.join(name)));
    files.filter(|path| path.exists()).try_for_each(|path| fs::remove_file(&path).on(&path))
}

fn lock_label(folder: &Path) -> Result<File> {
    let locked = lock(&folder.join(LABEL));
    locked.map_err(|cause| bad_input!("cannot use {}: {cause}", folder.display()))
}

/// Reads and checks every table, and writes and gives the figures of those with empty hands.
pub fn sum_up(tables: &Tables) -> Result<Table<'static>> {
    let census = |sector| Ok((sector, tables.read(sector)?.census));
    let censuses: Vec<(Sector, Census)> = tables.sectors().into_iter().map(census).try_collect()?;
    let row = |(sector, Census { positions, classes, longest_win }): &(Sector, Census)| {
        let counts =
            |&[wins, draws, losses]: &[u64; 3]| row![wins + draws + losses, wins, draws, losses];
        let name = row![tables.variant.to_string(), sector.pieces[0], sector.pieces[1]];
        [name, counts(positions), row![longest_win.map(u32::from)], counts(classes)].concat()
    };
    let rows: Vec<Vec<Value>> =
        censuses.iter().filter(|(sector, _)| sector.in_hand() == 0).map(row).collect();
    let columns = "variant,mover,opponent,positions,wins,draws,losses,longest_win,\
                   classes,class_wins,class_draws,class_losses";
    let (path, mut text) = (tables.folder.join(ENDGAMES), Vec::new());
    Table::new(columns, rows.clone()).write(Format::Csv, &mut text).on(&path)?;
    write_atomically(&path, text).map(|()| Table::new(columns, rows))
}
