//! The versions that `git:A..B:PATH` stands for.

use std::path::Path;

use itertools::{Itertools, chain};

use super::repository::{Commit, Repository, in_git};
use super::version::{Version, split};
use crate::base::error::{Error, Result, bad_input};
use crate::base::input::{GIT, Sources, is_from_git, quoted, split_name};

pub struct History {
    /// Each as an engine with its settings, the oldest first.
    pub engines: Vec<String>,
    /// Which commits are left out, if any are.
    pub note: Option<String>,
}

impl History {
    /// `None` for an engine that is no range of commits. It builds them all, so that none fails late.
    pub fn of(engine: &str, sources: &Sources) -> Result<Option<Self>> {
        let name = split_name(engine).0;
        if !is_from_git(name) {
            return Ok(None);
        }
        let (range, path) = split(name)?;
        let Some((first, last)) = range.split_once("..") else { return Ok(None) };
        if first.is_empty() || last.starts_with('.') {
            return Err(bad_input!("write a range as A..B, and not as {}", quoted(range)));
        }
        let repository = Repository::around(sources.folder_for_git())?;
        let first = repository.commit(first)?;
        let last = repository.commit(if last.is_empty() { "HEAD" } else { last })?;
        let (changes, note) = changes_to(path, [&first, &last], &repository)?;
        let ids = chain([first.id], changes).collect_vec();

        let settings = &engine[name.len()..];
        let spelt = |revision: &str| format!("{GIT}{revision}:{path}{settings}");
        for (place, id) in ids.iter().enumerate() {
            Version::open(&format!("{GIT}{id}:{path}"), sources).map_err(|error| {
                let others = [&ids[..place], &ids[place + 1..]].into_iter().filter_map(as_range);
                with_way_around(error, &others.map(|range| spelt(&range)).join(" "))
            })?;
        }
        Ok(Some(Self { engines: ids.iter().map(|id| spelt(id)).collect(), note }))
    }
}

/// The commits that changed a program's folder, and a note if there are others.
fn changes_to(
    path: &str,
    range: [&Commit; 2],
    repository: &Repository,
) -> Result<(Vec<String>, Option<String>)> {
    let program = repository.path_from_top(path)?;
    let is_built = !repository.has(range[1], &program);
    let all = repository.changes(range, Path::new(""))?;
    for folder in program.ancestors().skip(1) {
        let changes = repository.changes(range, folder)?;
        // What is built into `bin/` or `target/release/` has its sources further up.
        if is_built && changes.is_empty() {
            continue;
        }
        let note = (changes.len() < all.len()).then(|| {
            let (count, all, folder) = (changes.len(), all.len(), in_git(folder));
            format!("{folder}/ is changed by {count} of the {all} later commits, and the others are left out")
        });
        return Ok((changes, note));
    }
    Ok((all, None))
}

fn as_range(ids: &[String]) -> Option<String> {
    let ends = [ids.first()?, ids.last()?];
    Some(ends.iter().dedup().map(|id| &id[..10]).join(".."))
}

/// A commit cannot be mended, so the user needs the names that leave it out.
fn with_way_around(error: Error, others: &str) -> Error {
    match error {
        Error::Input(why) if !others.is_empty() => {
            bad_input!("{why}\nTo leave that commit out, name: {others}")
        }
        other => other,
    }
}
