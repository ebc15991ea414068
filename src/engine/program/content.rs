//! What a program is made of, so that an edited one counts as another engine.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3;

use crate::base::error::{Result, bad_input};
use crate::engine::common::player::{Failing, Forfeit};

#[derive(Clone, Debug, Default)]
pub struct Content {
    files: Vec<PathBuf>,
    /// Of the files' bytes, whatever their names.
    pub hash: String,
}

impl Content {
    pub fn of(files: Vec<PathBuf>) -> Result<Self> {
        Ok(Self { hash: hash(&files)?, files })
    }

    /// Ends the run unless the files are as they were.
    pub fn check(&self) -> Result<(), Forfeit> {
        if hash(&self.files).is_ok_and(|hash| hash == self.hash) {
            return Ok(());
        }
        let files = self.files.iter().map(|file| file.display()).join(" or ");
        let reason = format!(
            "has changed since it was first read, and so is another engine: {files} is no longer as it was"
        );
        Err(Forfeit { failing: Failing::Changed, ..Forfeit::new(reason) })
    }
}

fn hash(files: &[PathBuf]) -> Result<String> {
    let mut hash = Xxh3::new();
    for path in files {
        let unreadable = |cause| bad_input!("cannot read {}: {cause}", path.display());
        if path.exists() && !path.is_file() {
            return Err(bad_input!("{} is not a file", path.display()));
        }
        let (mut file, mut length) =
            (BufReader::with_capacity(1 << 16, File::open(path).map_err(unreadable)?), 0);
        while let bytes @ [_, ..] = file.fill_buf().map_err(unreadable)? {
            let count = bytes.len();
            hash.update(bytes);
            file.consume(count);
            length += count as u64;
        }
        hash.update(&length.to_le_bytes());
    }
    Ok(format!("{:016x}", hash.digest()))
}
