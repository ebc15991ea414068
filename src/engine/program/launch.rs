//! How a program is started. Its files are found once, so that what is hashed is what runs.

use std::env::consts::EXE_EXTENSION;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::content::Content;
use crate::base::disk::is_same_file;
use crate::base::error::{Result, bad_input};
use crate::base::input::{Sources, quoted};

/// Names the interpreter for `.py` files, in place of the usual one.
const PYTHON: &str = "MILLSTAT_PYTHON";

/// A program as its experiment spells it.
#[derive(Clone, Debug, Default)]
pub struct CommandLine {
    pub command: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Those that it reads besides its arguments.
    pub files: Vec<String>,
    /// The folder that it runs in, if that is not the experiment's.
    pub dir: Option<String>,
}

/// The same with its files where they lie. No shell reads it.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    words: Vec<OsString>,
    env: Vec<(String, String)>,
    folder: PathBuf,
    pub content: Content,
}

pub fn is_python(name: &str) -> bool {
    name.to_lowercase().ends_with(".py")
}

impl CommandLine {
    /// If it `runs_scripts`, a `.py` file is given to Python.
    pub fn resolve(&self, sources: &Sources, runs_scripts: bool) -> Result<Launch> {
        let folder = self.folder(sources)?;
        // A name is looked for first in `dir`, as the program itself would look for it.
        let in_dir = |name: &str| {
            let inside =
                self.dir.as_ref().map(|dir| Path::new(dir).join(name).display().to_string());
            inside.filter(|it| sources.path(it).exists()).unwrap_or_else(|| name.into())
        };
        let (mut words, mut made_of) = (Vec::new(), Vec::new());
        let is_script = runs_scripts && is_python(&self.command);
        if is_script {
            let usual = if cfg!(windows) { "python" } else { "python3" };
            let python = std::env::var_os(PYTHON).unwrap_or(usual.into());
            words = vec![self.on_path(&python).map_or(python, Into::into), "-u".into()];
        }
        let is_path = is_script || self.command.contains(['/', '\\']);
        let program = match is_path {
            true => Some(sources.locate(&in_dir(&self.command))),
            false => self.on_path(self.command.as_ref()),
        };
        words.push(program.clone().map_or(self.command.clone().into(), Into::into));
        for (arg, name) in self.args.iter().map(|arg| (arg, in_dir(arg))) {
            let file = sources.path(&name).is_file().then(|| sources.locate(&name));
            words.push(file.clone().map_or(arg.into(), Into::into));
            made_of.extend(file);
        }
        // A command on PATH that is given a file is an interpreter, which may differ between machines.
        let own = program.filter(|_| is_path || made_of.is_empty());
        // Windows finds `./engine` as `./engine.exe`.
        let names = own.iter().flat_map(|it| [it.clone(), it.with_added_extension(EXE_EXTENSION)]);
        made_of.extend({ names }.find(|program| program.exists()));
        made_of.extend(self.files.iter().map(|name| sources.locate(&in_dir(name))));
        Ok(Launch { words, env: self.env.clone(), folder, content: Content::of(made_of)? })
    }

    fn folder(&self, sources: &Sources) -> Result<PathBuf> {
        if let Some(dir) = &self.dir {
            let folder = Some(sources.locate(dir)).filter(|folder| folder.is_dir());
            return folder.ok_or_else(|| bad_input!("`dir`: {} is not a folder", quoted(dir)));
        }
        let home = sources.home();
        let is_only_here = |name: &String| !home.join(name).exists() && Path::new(name).exists();
        let folder = if self.files.iter().any(is_only_here) { ".".into() } else { home };
        // It opens its `files` by their names, so it must find no others than those that are hashed.
        for (found, hashed) in self.files.iter().map(|name| (folder.join(name), sources.path(name)))
        {
            if found.exists() && !is_same_file(&found, &hashed) {
                let [found, hashed] = [&found, &hashed].map(|path| path.display());
                return Err(bad_input!(
                    "it would read {found} in place of {hashed}: say with `dir` where it runs"
                ));
            }
        }
        Ok(folder)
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
