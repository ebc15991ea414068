//! The files that an experiment names, and a record of those that it used.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::file;
use crate::base::error::Result;

#[derive(Default)]
pub struct Sources {
    folder: PathBuf,
    /// Names as the experiment writes them, and where those files lie now.
    moved: Vec<(String, String)>,
    used: RefCell<Vec<(String, UsedFile)>>,
}

pub enum UsedFile {
    /// A small file, with the very text that was read.
    Text(String),
    /// A program or a folder of tables, which stays where it is.
    At(PathBuf),
}

impl Sources {
    pub fn new(folder: &Path, moved: Vec<(String, String)>) -> Self {
        Self { folder: folder.to_owned(), moved, used: RefCell::default() }
    }

    /// A file is looked for where it has moved to, then in the experiment's folder, and then in
    /// the working folder.
    pub fn path(&self, name: &str) -> PathBuf {
        let moved =
            self.moved.iter().filter(|(old, _)| old == name).map(|(_, new)| self.folder.join(new));
        let places: Vec<_> = moved.chain([self.folder.join(name), name.into()]).collect();
        places.iter().find(|place| place.exists()).unwrap_or(&places[0]).clone()
    }

    /// The path that messages give, and the text.
    pub fn read(&self, name: &str, megabytes: u64) -> Result<(String, String)> {
        let path = self.path(name);
        let text = file::read(&path, megabytes)?;
        self.note(name, UsedFile::Text(text.clone()));
        Ok((path.display().to_string(), text))
    }

    pub fn locate(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        self.note(name, UsedFile::At(std::path::absolute(&path).unwrap_or_else(|_| path.clone())));
        path
    }

    fn note(&self, name: &str, file: UsedFile) {
        let mut used = self.used.borrow_mut();
        if used.iter().all(|(known, _)| known != name) {
            used.push((name.to_owned(), file));
        }
    }

    pub fn take_used(&self) -> Vec<(String, UsedFile)> {
        self.used.take()
    }
}
