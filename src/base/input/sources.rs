//! The files that an experiment names, and a record of those that it used.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::file;
use crate::base::error::{Result, bad_input};

const HOME: &str = ".";

#[derive(Default)]
pub struct Sources {
    folder: PathBuf,
    /// Names as the experiment writes them, and where those files lie now.
    moved: Vec<(String, String)>,
    /// The experiment is the copy in a result folder.
    pub is_copy: bool,
    used: RefCell<Vec<(String, UsedFile)>>,
}

pub enum UsedFile {
    /// A small file, with the very content that was read.
    Copied(Vec<u8>),
    /// A program or a folder of tables, which stays where it is.
    At(PathBuf),
}

fn absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}

impl Sources {
    pub fn new(folder: &Path, moved: Vec<(String, String)>, is_copy: bool) -> Self {
        Self { folder: folder.to_owned(), moved, is_copy, used: RefCell::default() }
    }

    /// A file is looked for where it has moved to, then in the experiment's folder, and then in
    /// the working folder.
    pub fn path(&self, name: &str) -> PathBuf {
        let usual = [self.folder.join(name), name.into()];
        let places: Vec<_> = self.new_places(name).chain(usual).collect();
        places.iter().find(|place| place.exists()).unwrap_or(&places[0]).clone()
    }

    fn new_places(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let moves = self.moved.iter().filter(move |(old, _)| old == name);
        moves.map(|(_, new)| self.folder.join(new))
    }

    pub fn has_moved(&self, name: &str) -> bool {
        self.moved.iter().any(|(old, _)| old == name)
    }

    /// The folder that the experiment was written in. One that has moved names it among its files,
    /// and where that is not known or not there, the working folder stands in.
    pub fn home(&self) -> PathBuf {
        let moved = self.new_places(HOME).next();
        let own = (!self.is_copy).then(|| self.folder.clone());
        let home = absolute(moved.or(own).filter(|it| it.is_dir()).unwrap_or(HOME.into()));
        self.note(HOME, UsedFile::At(home.clone()));
        home
    }

    /// The path that messages give, and the text.
    pub fn read(&self, name: &str, megabytes: u64) -> Result<(String, String)> {
        let path = self.path(name);
        let text = file::read(&path, megabytes)?;
        self.note(name, UsedFile::Copied(text.clone().into()));
        Ok((path.display().to_string(), text))
    }

    /// The same for a file that is no text, of which it reads at most so many bytes.
    pub fn read_bytes(&self, name: &str, most: u64) -> Result<(String, Vec<u8>)> {
        let path = self.path(name);
        let mut bytes = Vec::new();
        let read = File::open(&path).and_then(|file| file.take(most).read_to_end(&mut bytes));
        read.map_err(|cause| bad_input!("cannot read {}: {cause}", path.display()))?;
        self.note(name, UsedFile::Copied(bytes.clone()));
        Ok((path.display().to_string(), bytes))
    }

    pub fn locate(&self, name: &str) -> PathBuf {
        let path = absolute(self.path(name));
        self.note(name, UsedFile::At(path.clone()));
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
