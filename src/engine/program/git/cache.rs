//! The folder in which each commit's tree is unpacked and built, once.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use etcetera::BaseStrategy;
use itertools::Itertools;

use super::repository::{Commit, Repository, in_git};
use crate::base::dice::short_hash;
use crate::base::disk::remove;
use crate::base::error::{OnPath, Result, bad_input};
use crate::base::input::quoted;

/// Names the cache, in place of the usual one.
const CACHE: &str = "MILLSTAT_CACHE";
const LINES_SHOWN: usize = 20;

pub struct UnpackedTree {
    pub top: PathBuf,
    /// All that its files follow from.
    pub origin: String,
}

/// A build runs in the tree's counterpart of the working folder.
pub fn unpacked(
    repository: &Repository,
    commit: &Commit,
    build: Option<&str>,
) -> Result<UnpackedTree> {
    let mut origin = commit.tree.clone();
    origin.extend(build.map(|build| format!("\n{}\n{build}", in_git(&repository.prefix))));
    let entry = cache()?.join("git").join(short_hash(&origin));
    let [top, index, is_whole, lock] = ["tree", "index", "whole", "lock"].map(|it| entry.join(it));
    fs::create_dir_all(&entry).on(&entry)?;
    // Shards that start together wait for the first. Some network file systems have no locks.
    let lock = File::create(&lock).on(&lock)?;
    let _unless_it_has_none = lock.lock();

    // A build may write its folder's path into the program, so the tree cannot be moved afterwards.
    if !is_whole.exists() || !top.exists() {
        for file in [&is_whole, &index, &index.with_extension("lock")] {
            remove(fs::remove_file, file)?;
        }
        remove(fs::remove_dir_all, &top)?;
        fs::create_dir(&top).on(&top)?;
        repository.unpack(commit, &top, &index)?;
        if let Some(build) = build {
            run_build(build, commit, &top.join(&repository.prefix), &entry.join("build.log"))?;
        }
        fs::write(&is_whole, &origin).on(&is_whole)?;
    }
    Ok(UnpackedTree { top, origin })
}

fn cache() -> Result<PathBuf> {
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("millstat"));
    let named = std::env::var_os(CACHE).filter(|it| !it.is_empty()).map(PathBuf::from);
    let folder = named.or_else(usual);
    let folder = folder.ok_or_else(|| bad_input!("there is no folder for a cache: set {CACHE}"))?;
    std::path::absolute(&folder).on(&folder)
}

fn run_build(build: &str, commit: &Commit, folder: &Path, log: &Path) -> Result<()> {
    let Commit { short_id, subject, .. } = commit;
    // This may take minutes, and comes before any progress is shown.
    let _it_may_be_closed = writeln!(io::stderr(), "Building {short_id} {}", quoted(subject));
    fs::create_dir_all(folder).on(folder)?;
    let written = File::create(log).on(log)?;
    let [shell, flag] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
    let mut command = Command::new(shell);
    command.args([flag, build]).current_dir(folder).stdin(Stdio::null());
    // In a hook of git's, these would lead a build that calls git to the user's own checkout.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command.stdout(written.try_clone().on(log)?).stderr(written);
    let status = command.status().map_err(|cause| bad_input!("cannot start `{shell}`: {cause}"))?;
    if status.success() {
        return Ok(());
    }
    let said = fs::read(log).on(log)?;
    let said = String::from_utf8_lossy(&said);
    let plain = |line: &str| console::strip_ansi_codes(line).replace(char::is_control, " ");
    let last_lines = said.lines().tail(LINES_SHOWN).map(|line| format!("\n  {}", plain(line)));
    Err(bad_input!(
        "commit {short_id} does not build: {} has ended with {status}. Its output is in {}{}",
        quoted(build),
        log.display(),
        last_lines.collect::<String>()
    ))
}
