//! One commit's program, ready to be started.

use std::path::PathBuf;

use super::cache::unpacked;
use super::repository::{Commit, Repository, in_git};
use crate::base::error::{Result, bad_input};
use crate::base::input::{GIT, Sources, quoted};

#[derive(Clone, Debug)]
pub struct Version {
    /// With the commit's short id in place of whatever named it.
    pub name: String,
    pub commit: Commit,
    pub build: Option<String>,
    /// The program in the cache.
    pub file: PathBuf,
    /// The cache's counterpart of the working folder.
    pub folder: PathBuf,
    /// All that tells it from other programs. What was built is left out, as it may differ each time.
    pub origin: String,
}

/// The revision and the path of a name that begins with `git:`.
pub(super) fn split(name: &str) -> Result<(&str, &str)> {
    let parts = name.strip_prefix(GIT).and_then(|rest| rest.split_once(':'));
    parts.filter(|(revision, path)| !revision.is_empty() && !path.is_empty()).ok_or_else(|| {
        bad_input!("write git:REV:PATH, such as git:HEAD~1:mine.py, and not {}", quoted(name))
    })
}

impl Version {
    /// Unpacks and builds it, unless the cache has it.
    pub fn open(name: &str, sources: &Sources) -> Result<Self> {
        let (revision, path) = split(name)?;
        if revision.contains("..") {
            return Err(bad_input!(
                "{} is a range of commits, which only `rate` takes: name one",
                quoted(revision)
            ));
        }
        let repository = Repository::around(sources.folder_for_git())?;
        let commit = repository.commit(&sources.commit_of(revision))?;
        sources.pin(revision, &commit.id);
        let from_top = repository.path_from_top(path)?;
        let build = sources.build.clone();
        let lacks = format!("commit {} has no file {}", commit.short_id, in_git(&from_top));
        let advice = "Only committed files count, and a program that is compiled needs --build";
        if build.is_none() && !repository.has(&commit.id, &from_top) {
            return Err(bad_input!("{lacks}. {advice}"));
        }
        let tree = unpacked(&repository, &commit, build.as_deref())?;
        let program = tree.top.join(&from_top);
        let spellings =
            [program.clone(), program.with_added_extension(std::env::consts::EXE_EXTENSION)];
        let file =
            spellings.into_iter().find(|file| file.is_file()).ok_or_else(|| match &build {
                Some(build) => bad_input!("{lacks}, and {} has made none", quoted(build)),
                None => bad_input!("{lacks}: name the program, and not its folder"),
            })?;
        Ok(Self {
            name: format!("{GIT}{}:{path}", commit.short_id),
            origin: format!("{}\n{}", tree.origin, in_git(&from_top)),
            folder: tree.top.join(&repository.prefix),
            commit,
            build,
            file,
        })
    }
}
