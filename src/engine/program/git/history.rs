//! The versions that `git:A..B:PATH` stands for.

use std::path::Path;

use itertools::Itertools;

use super::repository::{Repository, in_git};
use super::version::{Version, split};
use crate::base::error::{Result, bad_input};
use crate::base::input::{GIT, Sources, is_from_git, quoted, split_name};

/// Of a commit's id, so many digits are shown in advice.
const DIGITS: usize = 10;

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
        let last = if last.is_empty() { "HEAD" } else { last };
        let commits = repository.line(&repository.commit(first)?, &repository.commit(last)?)?;
        let program = repository.path_from_top(path)?;
        let (folder, versions) = versions_of(&program, &commits, &repository)?;

        let settings = &engine[name.len()..];
        let spelt = |revision: &str| format!("{GIT}{revision}:{path}{settings}");
        for id in &versions {
            let Err(error) = Version::open(&format!("{GIT}{id}:{path}"), sources) else { continue };
            let may_work = |other: &str| {
                other != *id && (sources.build.is_some() || repository.has(other, &program))
            };
            let others = ranges(&versions, may_work).iter().map(|range| spelt(range)).join(" ");
            if others.is_empty() {
                return Err(error);
            }
            // A commit cannot be mended, so the user needs the names that leave it out.
            return Err(error.with_advice(&format!("To leave that commit out, name: {others}")));
        }
        let (changes, later) = (versions.len() - 1, commits.len() - 1);
        let note = (changes < later).then(|| {
            let folder = Some(in_git(folder)).filter(|it| !it.is_empty()).unwrap_or(".".into());
            format!("{folder}/ is changed by {changes} of the {later} later commits, and the others are left out")
        });
        Ok(Some(Self { engines: versions.into_iter().map(spelt).collect(), note }))
    }
}

/// A program's folder, and the first commit with each later one that changed it.
fn versions_of<'a>(
    program: &'a Path,
    commits: &'a [String],
    repository: &Repository,
) -> Result<(&'a Path, Vec<&'a str>)> {
    // What is built into `bin/` or `target/release/` has its sources further up.
    let is_built = repository.contents(commits, program)?.iter().all(Option::is_none);
    let mut folder = program.parent().unwrap_or(program);
    loop {
        let contents = commits.iter().zip(repository.contents(commits, folder)?);
        let versions =
            contents.dedup_by(|old, new| old.1 == new.1).map(|(id, _)| &**id).collect_vec();
        match folder.parent() {
            Some(above) if is_built && versions.len() == 1 => folder = above,
            _ => return Ok((folder, versions)),
        }
    }
}

/// Those that hold the versions which are kept.
fn ranges(versions: &[&str], is_kept: impl Fn(&str) -> bool) -> Vec<String> {
    let stretches = versions.split(|id| !is_kept(id));
    let ends = stretches.filter_map(|ids| Some([ids.first()?, ids.last()?]));
    ends.map(|ends| ends.iter().dedup().map(|id| &id[..DIGITS]).join("..")).collect()
}
