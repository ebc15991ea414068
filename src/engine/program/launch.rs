//! How a program is started. Its files are found once, so that what is hashed is what runs.

use std::env::consts::EXE_EXTENSION;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::chain;

use super::content::Content;
use crate::base::disk::is_same_file;
use crate::base::error::{Result, bad_input};
use crate::base::input::{Sources, quoted};

/// Names the interpreter for `.py` files, in place of the usual one.
const PYTHON: &str = "MILLSTAT_PYTHON";
/// Python is given this to run, and a program's file after it.
const WATCH: [&str; 2] = ["-c", include_str!("watch.py")];
/// An argument with one of these endings is the program, and the command its interpreter.
const SCRIPTS: [&str; 11] = ["py", "sh", "js", "mjs", "ts", "rb", "pl", "lua", "jl", "r", "jar"];

/// A program as its experiment spells it.
#[derive(Clone, Debug, Default)]
pub struct CommandLine {
    pub command: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Those that it reads besides its arguments.
    pub files: Vec<String>,
    /// The folder that it runs in, if that is not its own.
    pub dir: Option<String>,
}

/// The same with its files where they lie. No shell reads it.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    words: Vec<OsString>,
    env: Vec<(String, String)>,
    pub folder: PathBuf,
    /// The script or the executable, unless it is a command on PATH.
    pub own_file: Option<PathBuf>,
    pub content: Content,
}

pub fn is_python(name: &str) -> bool {
    name.to_lowercase().ends_with(".py")
}

fn is_script(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| SCRIPTS.contains(&&*ending.to_lowercase()))
}

/// A name as seen from a folder, if there is such a file, as the program itself would look there first.
fn first_in(folder: Option<&Path>, name: &str, sources: &Sources) -> String {
    let inside = folder.map(|folder| folder.join(name).display().to_string());
    inside.filter(|it| sources.path(it).exists()).unwrap_or_else(|| name.into())
}

impl CommandLine {
    /// If it `runs_scripts`, a `.py` file is given to Python.
    pub fn resolve(&self, sources: &Sources, runs_scripts: bool) -> Result<Launch> {
        let dir = self.dir.as_deref().map(Path::new);
        let is_python_script = runs_scripts && is_python(&self.command);
        let is_path = is_python_script || self.command.contains(['/', '\\']);
        let command = first_in(dir, &self.command, sources);
        let program = match is_path {
            true => Some(sources.locate(&command)),
            false => self.on_path(self.command.as_ref()),
        };
        let mut words = vec![program.clone().map_or(self.command.clone().into(), Into::into)];
        let mut given_files = Vec::new();
        for arg in &self.args {
            let name = Some(first_in(dir, arg, sources)).filter(|it| sources.path(it).is_file());
            words.push(name.as_ref().map_or(arg.into(), |name| sources.locate(name).into()));
            given_files.extend(name);
        }
        if is_python_script {
            let usual = if cfg!(windows) { "python" } else { "python3" };
            let python = std::env::var_os(PYTHON).unwrap_or(usual.into());
            let python = self.on_path(&python).map_or(python, Into::into);
            words.splice(..0, chain([python, "-u".into()], WATCH.map(Into::into)));
        } else if let Some(script) = self.script_given_to_python() {
            words.splice(1 + script..1 + script, WATCH.map(Into::into));
        }

        let is_installed = !is_path || !is_script(&command) && self.is_on_path(program.as_deref());
        let script =
            given_files.iter().find(|name| is_script(name)).filter(|_| !is_script(&command));
        let own_name = script.or(if is_installed { given_files.first() } else { Some(&command) });
        let own_file = own_name.map(|name| sources.locate(name));
        let folder = self.folder(own_file.as_deref(), sources)?;

        // A command on PATH that is given a file is an interpreter, which may differ between machines.
        let executable = program.filter(|_| is_path || given_files.is_empty());
        // Windows finds `./engine` as `./engine.exe`.
        let mut names =
            executable.iter().flat_map(|it| [it.clone(), it.with_added_extension(EXE_EXTENSION)]);
        let home = dir.or_else(|| Path::new(own_name?).parent());
        let made_of = chain!(
            given_files.iter().map(|name| sources.locate(name)),
            names.find(|program| program.exists()),
            self.files.iter().map(|name| sources.locate(&first_in(home, name, sources)))
        );
        let content = Content::of(made_of.collect(), folder.clone())?;
        let own_file = own_file.map(|file| file.canonicalize().unwrap_or(file));
        Ok(Launch { words, env: self.env.clone(), folder, own_file, content })
    }

    /// Its place among the arguments, if it follows no more than Python's plain switches.
    fn script_given_to_python(&self) -> Option<usize> {
        let name = Path::new(&self.command).file_name()?.to_str()?;
        let place =
            self.args.iter().position(|arg| !["-u", "-B", "-O", "-OO"].contains(&&**arg))?;
        (name.starts_with("python") && is_python(&self.args[place])).then_some(place)
    }

    fn folder(&self, own_file: Option<&Path>, sources: &Sources) -> Result<PathBuf> {
        let Some(dir) = &self.dir else {
            // A file that is missing is named when the program is started.
            let own = own_file.and_then(Path::parent).filter(|folder| folder.is_dir());
            return Ok(own.map_or_else(|| sources.home(), Path::to_owned));
        };
        let folder = Some(sources.locate(dir)).filter(|folder| folder.is_dir());
        folder.ok_or_else(|| bad_input!("`dir`: {} is not a folder", quoted(dir)))
    }

    /// Whether a path only spells out a command that PATH has, as `/bin/sh` does.
    fn is_on_path(&self, program: Option<&Path>) -> bool {
        let found = program.and_then(Path::file_name).and_then(|name| self.on_path(name));
        !self.command.starts_with('.')
            && program.zip(found).is_some_and(|(it, found)| is_same_file(it, &found))
    }

    fn on_path(&self, command: &OsStr) -> Option<PathBuf> {
        let own = self.env.iter().find(|(name, _)| name == "PATH").map(|(_, path)| path.into());
        let path = own.or_else(|| std::env::var_os("PATH"));
        std::path::absolute(which::which_in(command, path, ".").ok()?).ok()
    }
}

impl Launch {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).envs(self.env.iter().cloned()).current_dir(&self.folder);
        command
    }
}
