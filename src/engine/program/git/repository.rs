//! Asking git. Nothing here changes the user's checkout, index or branches.

use std::io::{Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use itertools::{Itertools, chain};
use rustc_hash::FxHashSet;

use crate::base::error::{OnPath, Result, bad_input};
use crate::base::input::quoted;

const DEEPEN: &str = "This is a shallow clone, which lacks the older commits: run `git fetch \
                      --unshallow --tags`, or check out with `fetch-depth: 0` in GitHub Actions";

pub struct Repository {
    /// The one that git is asked in.
    working_folder: PathBuf,
    git_folder: String,
    /// The way from the top of the repository to the working folder.
    pub prefix: PathBuf,
    is_shallow: bool,
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: String,
    pub short_id: String,
    pub tree: String,
    pub subject: String,
}

impl Repository {
    pub fn around(working_folder: PathBuf) -> Result<Self> {
        let question = ["--is-shallow-repository", "--absolute-git-dir", "--show-prefix"];
        let place = working_folder.display();
        let answer = output(git(&working_folder).arg("rev-parse").args(question))?
            .map_err(|why| bad_input!("git finds no repository in the folder {place} ({why})"))?;
        let mut lines = answer.lines();
        let is_shallow = lines.next() == Some("true");
        let git_folder = lines.next().unwrap_or_default().into();
        let prefix = lines.next().unwrap_or_default().into();
        Ok(Self { working_folder, git_folder, prefix, is_shallow })
    }

    pub fn commit(&self, revision: &str) -> Result<Commit> {
        let wanted = format!("{revision}^{{commit}}");
        let found = self.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted]);
        // `^HEAD` passes that test, and stands for all that HEAD is not.
        let id = found.ok().filter(|id| !id.starts_with('^')).ok_or_else(|| {
            self.lacking(format!("the repository has no commit {}", quoted(revision)))
        })?;
        let format = "--format=%h%n%T%n%s";
        let shown =
            self.ask(&["log", "-1", "--no-show-signature", "--abbrev=7", format, &id, "--"])?;
        let mut lines = shown.lines().map(str::to_owned);
        let [short_id, tree, subject] = [(); 3].map(|()| lines.next().unwrap_or_default());
        Ok(Commit { id, short_id, tree, subject })
    }

    /// A path that counts from the working folder, as it counts from the top.
    pub fn path_from_top(&self, path: &str) -> Result<PathBuf> {
        let mut from_top = self.prefix.clone();
        for part in Path::new(path).components() {
            match part {
                Component::CurDir => {}
                Component::Normal(name) => from_top.push(name),
                Component::ParentDir if from_top.pop() => {}
                _ => Err(bad_input!(
                    "{} must lead from the working folder to a file in the repository",
                    quoted(path)
                ))?,
            }
        }
        Ok(from_top)
    }

    pub fn has(&self, commit_id: &str, from_top: &Path) -> bool {
        let wanted = format!("{commit_id}:{}", in_git(from_top));
        self.ask(&["rev-parse", "--verify", "--quiet", &wanted]).is_ok()
    }

    /// The id of a file or a folder in each commit, if it is there.
    pub fn contents(&self, commit_ids: &[String], from_top: &Path) -> Result<Vec<Option<String>>> {
        let path = in_git(from_top);
        let wanted: String = commit_ids.iter().map(|id| format!("{id}:{path}\n")).collect();
        // A pipe would fill up while git's answers wait to be read.
        let list = tempfile::tempfile().and_then(|mut list| {
            list.write_all(wanted.as_bytes())?;
            list.rewind()?;
            Ok(list)
        });
        let list = list.on(&std::env::temp_dir())?;
        let answers = self.ask_about(list.into(), &["cat-file", "--batch-check=%(objectname)"])?;
        Ok(answers.lines().map(|id| (!id.ends_with(" missing")).then(|| id.into())).collect())
    }

    /// The ids of the commits that lead from `first` to `last`, with both. A merge counts as one step,
    /// as the commits of two branches are no steps from each other.
    pub fn line(&self, first: &Commit, last: &Commit) -> Result<Vec<String>> {
        let range = format!("{}..{}", first.id, last.id);
        let descendants = self.ask(&["rev-list", "--ancestry-path", &range, "--"])?;
        let descendants: FxHashSet<_> = descendants.lines().collect();
        if descendants.is_empty() && first.id != last.id {
            let (first, last) = (&first.short_id, &last.short_id);
            return Err(self.lacking(format!("commit {first} does not come before {last}")));
        }
        let main_line = self.ask(&["rev-list", "--reverse", "--first-parent", &range, "--"])?;
        let later = main_line.lines().filter(|id| descendants.contains(id));
        Ok(chain([&*first.id], later).map(str::to_owned).collect())
    }

    /// Writes a commit's files into an empty folder, by way of an index of its own. `git archive`
    /// would leave out those that are marked `export-ignore`.
    pub fn unpack(&self, commit: &Commit, folder: &Path, index: &Path) -> Result<()> {
        let mut command = git(folder);
        command.env("GIT_DIR", &self.git_folder).env("GIT_WORK_TREE", folder);
        command.env("GIT_INDEX_FILE", index);
        for feature in ["core.sparseCheckout", "core.splitIndex", "core.fsmonitor"] {
            command.args(["-c", &format!("{feature}=false")]);
        }
        command.args(["read-tree", "--reset", "-u", "--no-recurse-submodules", &commit.id]);
        let unpacked = output(&mut command)?.map(drop);
        unpacked.map_err(|why| bad_input!("git cannot unpack commit {} ({why})", commit.short_id))
    }

    fn ask(&self, words: &[&str]) -> Result<String> {
        self.ask_about(Stdio::null(), words)
    }

    fn ask_about(&self, input: Stdio, words: &[&str]) -> Result<String> {
        let answer = output(git(&self.working_folder).args(words).stdin(input))?;
        answer.map_err(|why| bad_input!("`git {}` has failed ({why})", words.join(" ")))
    }

    fn lacking(&self, what: String) -> crate::Error {
        if self.is_shallow { bad_input!("{what}. {DEEPEN}") } else { bad_input!("{what}") }
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).stdin(Stdio::null());
    command
}

/// What git has answered, or else its complaint.
fn output(command: &mut Command) -> Result<Result<String, String>> {
    let ran = command.output().map_err(|cause| bad_input!("cannot start `git`: {cause}"))?;
    Ok(match ran.status.success() {
        true => Ok(String::from_utf8_lossy(&ran.stdout).trim_end().into()),
        false => Err(String::from_utf8_lossy(&ran.stderr).split_whitespace().join(" ")),
    })
}

/// With slashes on every system.
pub fn in_git(path: &Path) -> String {
    path.iter().map(|name| name.display()).join("/")
}
