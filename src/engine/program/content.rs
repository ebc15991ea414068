//! What a program is made of, so that an edited one counts as another engine.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3;

use crate::base::disk::{Stamp, stamp};
use crate::base::error::{Result, bad_input};
use crate::engine::common::player::{Failing, Forfeit};
use crate::engine::spec::custom::{FileHashes, GONE};

/// `watch.py` begins its lines on standard error with this.
const MARK: &str = "\x1emillstat: ";

#[derive(Clone, Debug, Default)]
pub struct Content {
    /// Those that its declaration names.
    files: Vec<PathBuf>,
    /// Of their bytes, whatever their names.
    pub hash: String,
    /// The one that it runs in, from which the names of other files count.
    folder: PathBuf,
    /// All its processes add to this.
    used: Arc<Mutex<UsedFiles>>,
}

/// The files that a program has been seen to use.
#[derive(Debug, Default)]
struct UsedFiles {
    /// Each as it was first read. One that the program writes is no part of it, and has no hash.
    hashes: BTreeMap<String, Option<String>>,
    /// The length and the time that each had when it was last hashed, as weights may be large.
    stamps: BTreeMap<String, Stamp>,
    /// One that was different when it was read again.
    changed: Option<String>,
}

impl Content {
    pub fn of(files: Vec<PathBuf>, folder: PathBuf) -> Result<Self> {
        Ok(Self { hash: hash(&files)?, files, folder, used: Arc::default() })
    }

    /// Takes note of what `watch.py` says in a line of standard error, and gives the program's own part.
    pub fn hear<'a>(&self, line: &'a str) -> Option<&'a str> {
        let Some((own, news)) = line.split_once(MARK) else { return Some(line) };
        match news.trim_end_matches(['\r', '\n']).split_once(' ') {
            Some(("writes", name)) => {
                let mut used = self.used();
                used.hashes.insert(name.into(), None);
                used.changed.take_if(|changed| changed == name);
            }
            Some((_, name)) => self.look_at(name),
            None => {}
        }
        Some(own).filter(|own| !own.is_empty())
    }

    /// Hashes a file that it loads.
    pub fn look_at(&self, name: &str) {
        let path = self.folder.join(name);
        let stamp = stamp(&path);
        if self.used().stamps.get(name) == Some(&stamp) {
            return;
        }
        let Ok(now) = stamp.map_or(Ok(GONE.into()), |_| hash(&[path])) else { return };
        let mut used = self.used();
        used.stamps.insert(name.into(), stamp);
        let first = used.hashes.entry(name.into()).or_insert_with(|| Some(now.clone()));
        if first.as_ref().is_some_and(|first| *first != now) {
            used.changed = Some(name.into());
        }
    }

    pub fn loaded(&self) -> FileHashes {
        let used = self.used();
        used.hashes.iter().filter_map(|(name, hash)| Some((name.clone(), hash.clone()?))).collect()
    }

    /// Ends the run unless all files are as they were.
    pub fn check(&self) -> Result<(), Forfeit> {
        if !hash(&self.files).is_ok_and(|hash| hash == self.hash) {
            return Err(changed(&self.files));
        }
        self.loaded().keys().for_each(|name| self.look_at(name));
        self.check_what_was_read()
    }

    /// The same for those that it has read again, which is quick enough for every turn.
    pub fn check_what_was_read(&self) -> Result<(), Forfeit> {
        self.used().changed.as_ref().map_or(Ok(()), |name| Err(changed(&[self.folder.join(name)])))
    }

    fn used(&self) -> MutexGuard<'_, UsedFiles> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn changed(files: &[PathBuf]) -> Forfeit {
    let files = files.iter().map(|file| file.display()).join(" or ");
    let reason = format!(
        "has changed since it was first read, and so is another engine: {files} is no longer as it was"
    );
    Forfeit { failing: Failing::Changed, ..Forfeit::new(reason) }
}

fn hash(files: &[PathBuf]) -> Result<String> {
    let mut hash = Xxh3::new();
    for path in files {
        let unreadable = |cause| bad_input!("cannot read {}: {cause}", path.display());
        if path.exists() && !path.is_file() {
            return Err(bad_input!("{} is not a file", path.display()));
        }
        let mut file = BufReader::with_capacity(1 << 16, File::open(path).map_err(unreadable)?);
        let length = io::copy(&mut file, &mut hash).map_err(unreadable)?;
        hash.update(&length.to_le_bytes());
    }
    Ok(format!("{:016x}", hash.digest()))
}
