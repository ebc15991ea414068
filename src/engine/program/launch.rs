//! How a program is started. Its files are found once, so that what is hashed is what runs.

use std::env::consts::EXE_EXTENSION;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::{Itertools, chain};

use super::content::Content;
use crate::base::disk::is_same_file;
use crate::base::error::{Result, bad_input};
use crate::base::input::{Sources, quoted};

/// Names the interpreter for `.py` files, in place of the usual one.
const PYTHON: &str = "MILLSTAT_PYTHON";
/// Python is given this to run, and a program's file after it.
const WATCH: [&str; 2] = ["-c", include_str!("watch.py")];
/// Those of Python's that change nothing in how it finds the program.
const PLAIN_SWITCHES: [&str; 4] = ["-u", "-B", "-O", "-OO"];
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
    /// The script, the package or the executable, unless it is a command on PATH.
    pub own_file: Option<PathBuf>,
    pub content: Content,
    /// It runs under `watch.py`.
    pub is_watched: bool,
}

pub fn is_python(name: &str) -> bool {
    name.to_lowercase().ends_with(".py")
}

fn is_script(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| SCRIPTS.contains(&&*ending.to_lowercase()))
}

/// The words that start a script, if its first line gives it to Python 3.
fn python_in_first_line(script: &Path) -> Option<Vec<OsString>> {
    let line = BufReader::new(File::open(script).ok()?.take(256)).lines().next()?.ok()?;
    let words = line.strip_prefix("#!")?.split_whitespace().collect_vec();
    let python = words.iter().rfind(|word| !PLAIN_SWITCHES.contains(word))?;
    is_python_3(python).then(|| words.into_iter().map(Into::into).collect())
}

fn is_python_3(command: &str) -> bool {
    let name = Path::new(command).file_stem().and_then(OsStr::to_str);
    name.is_some_and(|name| ["python", "python3"].contains(&name))
}

/// That of the file that a link leads to. A file that is missing is named when the program is started.
fn own_folder(own_file: &Path) -> Option<PathBuf> {
    let file = if own_file.is_symlink() { own_file.canonicalize().ok()? } else { own_file.into() };
    file.ancestors().take(2).find(|folder| folder.is_dir()).map(Path::to_owned)
}

/// A name as seen from a folder, if there is such a file, as the program itself would look there first.
fn first_in(folder: Option<&Path>, name: &str, sources: &Sources) -> String {
    let inside = folder.map(|folder| folder.join(name).display().to_string());
    inside.filter(|it| sources.path(it).exists()).unwrap_or_else(|| name.into())
}

/// The first word of a command line, and what it was found to be.
struct FoundCommand {
    /// As the experiment's folder sees it.
    name: String,
    /// `None` for a command that PATH lacks.
    program: Option<PathBuf>,
    is_path: bool,
    is_python_script: bool,
    /// It is a command on PATH, however it is spelt.
    is_installed: bool,
}

impl FoundCommand {
    /// Which of the command and the files that it is given is the program.
    fn own_name<'a>(&'a self, given_files: &'a [String]) -> Option<&'a String> {
        match given_files.iter().find(|name| is_script(name)) {
            Some(script) if !is_script(&self.name) => Some(script),
            _ if self.is_installed => given_files.first(),
            _ => Some(&self.name),
        }
    }

    /// A command on PATH that is given a file is an interpreter, which may differ between machines.
    fn file_to_hash(&self, given_files: &[String]) -> Option<PathBuf> {
        let program = self.program.as_ref().filter(|_| self.is_path || given_files.is_empty())?;
        // Windows finds `./engine` as `./engine.exe`.
        let spellings = [program.clone(), program.with_added_extension(EXE_EXTENSION)];
        spellings.into_iter().find(|file| file.exists())
    }
}

impl CommandLine {
    /// If it `runs_scripts`, a `.py` file is given to Python.
    pub fn resolve(&self, sources: &Sources, runs_scripts: bool) -> Result<Launch> {
        let command = self.find_command(sources, runs_scripts);
        let mut words = vec![command.program.clone().unwrap_or(self.command.clone().into()).into()];
        let mut given_files = Vec::new();
        for arg in &self.args {
            let name = first_in(self.dir(), arg, sources);
            let file = Some(name).filter(|name| sources.path(name).is_file());
            words.push(file.as_ref().map_or(arg.into(), |name| sources.locate(name).into()));
            given_files.extend(file);
        }

        let mut own_file = command.own_name(&given_files).map(|name| sources.locate(name));
        if let Some((place, package)) = self.package(sources).filter(|_| own_file.is_none()) {
            words[1 + place] = package.clone().into();
            own_file = Some(package);
        }
        let folder = self.folder(own_file.as_deref(), sources)?;
        let is_watched = self.watch_python(&mut words, &command);
        let content = Content::of(self.made_of(&command, &given_files, sources), folder.clone())?;
        let own_file = own_file.map(|file| file.canonicalize().unwrap_or(file));
        Ok(Launch { words, env: self.env.clone(), folder, own_file, content, is_watched })
    }

    fn dir(&self) -> Option<&Path> {
        self.dir.as_deref().map(Path::new)
    }

    fn find_command(&self, sources: &Sources, runs_scripts: bool) -> FoundCommand {
        let is_python_script = runs_scripts && is_python(&self.command);
        let is_path = is_python_script || self.command.contains(['/', '\\']);
        let name = first_in(self.dir(), &self.command, sources);
        let program = match is_path {
            true => Some(sources.locate(&name)),
            false => self.on_path(self.command.as_ref()),
        };
        let is_installed = !is_path || !is_script(&name) && self.is_on_path(program.as_deref());
        FoundCommand { name, program, is_path, is_python_script, is_installed }
    }

    /// The files whose bytes tell it from another program.
    fn made_of(&self, command: &FoundCommand, given: &[String], sources: &Sources) -> Vec<PathBuf> {
        let home = self.dir().or_else(|| Path::new(command.own_name(given)?).parent());
        let mut files = given.iter().map(|name| sources.locate(name)).collect_vec();
        files.extend(command.file_to_hash(given));
        files.extend(self.files.iter().map(|name| sources.locate(&first_in(home, name, sources))));
        files
    }

    /// A folder that an interpreter is given as its program, with its place among the arguments.
    fn package(&self, sources: &Sources) -> Option<(usize, PathBuf)> {
        let (place, name) = self.args.iter().find_position(|arg| arg.contains(['/', '\\']))?;
        let name = first_in(self.dir(), name, sources);
        Some((place, sources.locate(&name))).filter(|(_, folder)| folder.is_dir())
    }

    /// Has a program in Python run under `watch.py`, and tells whether it is one.
    fn watch_python(&self, words: &mut Vec<OsString>, command: &FoundCommand) -> bool {
        let own_program = command.program.as_deref().filter(|_| !command.is_installed);
        let (place, python) = if command.is_python_script {
            let usual = if cfg!(windows) { "python" } else { "python3" };
            let python = std::env::var_os(PYTHON).unwrap_or(usual.into());
            (0, vec![self.on_path(&python).map_or(python, Into::into), "-u".into()])
        } else if let Some(place) = self.program_given_to_python() {
            (1 + place, Vec::new())
        } else if let Some(python) = own_program.and_then(python_in_first_line) {
            (0, python)
        } else {
            return false;
        };
        words.splice(place..place, chain(python, WATCH.map(Into::into)));
        true
    }

    /// The place of a file, a folder or `-m` among the arguments, after no more than plain switches.
    fn program_given_to_python(&self) -> Option<usize> {
        let (place, first) =
            self.args.iter().find_position(|arg| !PLAIN_SWITCHES.contains(&&***arg))?;
        (is_python_3(&self.command) && (first == "-m" || !first.starts_with('-'))).then_some(place)
    }

    fn folder(&self, own_file: Option<&Path>, sources: &Sources) -> Result<PathBuf> {
        let Some(dir) = &self.dir else {
            return Ok(own_file.and_then(own_folder).unwrap_or_else(|| sources.home()));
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
