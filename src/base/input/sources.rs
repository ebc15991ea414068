//! The files that an experiment names, and a record of those that it used.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::file;
use super::spec::GIT;
use crate::base::error::{Result, bad_input};

const HOME: &str = ".";

#[derive(Default)]
pub struct Sources {
    folder: PathBuf,
    /// Names as the experiment writes them, and where those files lie now.
    moved: Vec<(String, String)>,
    /// The experiment is the copy in a result folder.
    pub is_copy: bool,
    /// The command that compiles the programs from git.
    pub build: Option<String>,
    used: RefCell<Vec<(String, UsedFile)>>,
}

pub enum UsedFile {
    /// A small file, with the very content that was read.
    Copied(Vec<u8>),
    /// A program or a folder of tables, which stays where it is.
    At(PathBuf),
    /// What a revision stood for.
    Commit(String),
}

fn absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}

impl Sources {
    pub fn new(folder: &Path, moved: Vec<(String, String)>, is_copy: bool) -> Self {
        Self { folder: folder.to_owned(), moved, is_copy, ..Self::default() }
    }

    pub fn building_with(self, build: Option<String>) -> Self {
        Self { build, ..self }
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

    /// The folder that the paths of programs from git count from: the working folder, unless an
    /// experiment that has moved names one that is still there.
    pub fn folder_for_git(&self) -> PathBuf {
        let folder = absolute(self.new_places(GIT).find(|it| it.is_dir()).unwrap_or(HOME.into()));
        self.note(GIT, UsedFile::At(folder.clone()));
        folder
    }

    /// The commit that a revision has stood for so far, as its branch may have moved. Else it is itself.
    pub fn commit_of(&self, revision: &str) -> String {
        let name = format!("{GIT}{revision}");
        let stored = self.moved.iter().find(|(known, _)| *known == name).map(|(_, id)| id.clone());
        stored.or_else(|| self.commits().remove(&name)).unwrap_or(revision.into())
    }

    pub fn pin(&self, revision: &str, commit: &str) {
        if revision != commit {
            self.note(&format!("{GIT}{revision}"), UsedFile::Commit(commit.into()));
        }
    }

    /// Those that have been pinned, each under its name among the moved files.
    pub fn commits(&self) -> BTreeMap<String, String> {
        let commit = |(name, file): &(String, UsedFile)| match file {
            UsedFile::Commit(commit) => Some((name.clone(), commit.clone())),
            UsedFile::Copied(_) | UsedFile::At(_) => None,
        };
        self.used.borrow().iter().filter_map(commit).collect()
    }

    /// Refuses a build command that no program has needed.
    pub fn check_build_is_used(&self) -> Result<()> {
        match self.build.is_some() && self.used.borrow().iter().all(|(name, _)| name != GIT) {
            true => Err(bad_input!("this is only for programs from git, such as git:HEAD:engine")),
            false => Ok(()),
        }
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
