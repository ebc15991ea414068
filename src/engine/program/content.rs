//! What a program is made of, so that an edited one counts as another engine.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use crate::base::error::{Result, bad_input};

/// A hash of the files' bytes, whatever their names.
pub fn content_hash(files: &[PathBuf]) -> Result<String> {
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

/// Where the system would find a bare command.
pub fn on_path(command: &Path) -> Option<PathBuf> {
    let names = [command.to_owned(), command.with_added_extension(std::env::consts::EXE_EXTENSION)];
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders)
        .flat_map(|folder| names.clone().map(|name| folder.join(name)))
        .find(|path| path.is_file())
}
