//! All that is said of a program: how it is started, what it speaks, and its settings.

use std::env::consts::EXE_EXTENSION;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::content::{content_hash, on_path};
use super::json::JsonClient;
use super::player::{Client, ProgramPlayer};
use super::process::{Conversation, Launch};
use super::sanmill;
use super::uci::UciClient;
use crate::base::error::{Result, bad_input};
use crate::base::input::{Sources, Spelling, named, plain_key, quoted};
use crate::engine::{CustomEngine, Engine, Resources};
use crate::game::Variant;

const DEFAULT_DEADLINE: Duration = Duration::from_secs(10);
/// Names the interpreter for `.py` files, in place of the usual one.
const PYTHON: &str = "MILLSTAT_PYTHON";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    Uci,
    Json,
    /// UCI, with Sanmill's options for rules and time set from ours.
    Sanmill,
}
named!(Protocol, "protocol": "uci" => Uci, "json" => Json, "sanmill" => Sanmill);

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    pub protocol: Protocol,
    /// The program and its arguments as the experiment spells them.
    pub command: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub options: Vec<(String, String)>,
    /// What follows `go`, such as `depth 4`.
    pub go: String,
    /// An option that is given a number from the game's own stream before each game.
    pub seed_option: Option<String>,
    /// How long it may take over each answer, where there is no clock.
    pub deadline: Duration,
    /// They follow its name, and go before its options.
    settings: Vec<(String, String)>,
    /// The command line, with its files where they lie.
    words: Vec<OsString>,
    content: String,
}

/// Whether an engine's name is a program's path.
pub fn is_program_name(name: &str) -> bool {
    name.contains(['/', '\\']) || is_python(name)
}

fn is_python(name: &str) -> bool {
    name.to_lowercase().ends_with(".py")
}

/// Names and settings stand in CSV files and in lines of a protocol.
fn check_plain(text: &str) -> Result<()> {
    match text.contains(|c: char| c.is_control() || c == '"') {
        true => Err(bad_input!("{} must be one line of text with no quotation mark", quoted(text))),
        false => Ok(()),
    }
}

impl Declaration {
    pub fn new(name: &str, command: &str, protocol: Protocol) -> Self {
        let (env, options, go, settings, words, content) = Default::default();
        let is_sanmill = protocol == Protocol::Sanmill;
        Self {
            name: name.into(),
            protocol,
            command: command.into(),
            args: is_sanmill.then(|| "uci".into()).into_iter().collect(),
            env,
            options,
            go,
            seed_option: is_sanmill.then(|| sanmill::SEED_OPTION.into()),
            deadline: DEFAULT_DEADLINE,
            settings,
            words,
            content,
        }
    }

    /// The engine that a name stands for with no declaration: a program's path, or `sanmill`.
    pub fn implied(name: &str, sources: &Sources) -> Result<Option<Self>> {
        check_plain(name)?;
        match name {
            _ if name.eq_ignore_ascii_case("sanmill") => {
                Self::new("sanmill", "tgf", Protocol::Sanmill)
            }
            _ if !is_program_name(name) => return Ok(None),
            _ if name.starts_with(['=', '+', '-', '@']) => {
                return Err(bad_input!("write this program as ./{name}"));
            }
            _ if !sources.path(name).exists() => {
                return Err(bad_input!("the program {} does not exist", quoted(name)));
            }
            _ => Self::new(name, name, Protocol::Json),
        }
        .located(sources, &[])
        .map(Some)
    }

    /// Finds its files and hashes them. `files` are those that it reads besides its arguments.
    pub fn located(mut self, sources: &Sources, files: &[String]) -> Result<Self> {
        let is_script = self.protocol == Protocol::Json && is_python(&self.command);
        let is_path = is_script || self.command.contains(['/', '\\']);
        let program =
            if is_path { sources.locate(&self.command) } else { PathBuf::from(&self.command) };
        let mut made_of = Vec::new();
        if is_script {
            let usual = if cfg!(windows) { "python" } else { "python3" };
            self.words = vec![std::env::var_os(PYTHON).unwrap_or(usual.into()), "-u".into()];
        }
        self.words.push(program.clone().into());
        for arg in &self.args {
            let file = sources.path(arg).is_file().then(|| sources.locate(arg));
            // The program runs in the working folder, so an argument that is a file there stays that file.
            let file = if Path::new(arg).is_file() { Some(arg.into()) } else { file };
            self.words.push(file.clone().map_or(arg.into(), Into::into));
            made_of.extend(file);
        }
        // A command on PATH that is given a file is an interpreter, which may differ between machines.
        let own =
            if is_path { Some(program) } else { on_path(&program).filter(|_| made_of.is_empty()) };
        // Windows finds `./engine` as `./engine.exe`.
        let names = own.iter().flat_map(|it| [it.clone(), it.with_added_extension(EXE_EXTENSION)]);
        made_of.extend({ names }.find(|program| program.exists()));
        made_of.extend(files.iter().map(|name| sources.locate(name)));
        self.content = content_hash(&made_of)?;
        Ok(self)
    }

    fn player(&self, variant: &Variant, resources: &Resources) -> Result<ProgramPlayer> {
        let (options, go, seed_option) =
            (self.all_options(), self.go.clone(), self.seed_option.clone());
        let uci = UciClient { options, go, seed_option, is_sanmill: false };
        let client: Box<dyn Client> = match self.protocol {
            Protocol::Json => Box::new(JsonClient::new(&uci.options)),
            Protocol::Uci => Box::new(uci),
            Protocol::Sanmill => Box::new(sanmill::set_up(uci, variant)?),
        };
        let launch = Launch { words: self.words.clone(), env: self.env.clone() };
        Ok(ProgramPlayer::new(Conversation::new(launch, self.deadline, resources), client))
    }

    /// Its options, with its settings in their place.
    fn all_options(&self) -> Vec<(String, String)> {
        let is_set =
            |name: &str| self.settings.iter().any(|(key, _)| plain_key(key) == plain_key(name));
        self.options
            .iter()
            .filter(|(name, _)| !is_set(name))
            .chain(&self.settings)
            .cloned()
            .collect()
    }
}

impl CustomEngine for Declaration {
    fn name(&self) -> &str {
        &self.name
    }

    fn settings(&self) -> &[(String, String)] {
        &self.settings
    }

    fn get(&self, key: &str) -> Option<String> {
        let own =
            self.all_options().into_iter().find(|(name, _)| plain_key(name) == plain_key(key));
        let is_limit = self.protocol == Protocol::Sanmill
            && sanmill::LIMITS.iter().any(|limit| limit.0 == key);
        own.map(|(_, value)| value).or(is_limit.then(String::new))
    }

    fn with(&self, key: &str, value: &str) -> Result<Arc<dyn CustomEngine>> {
        check_plain(key).and(check_plain(value))?;
        let declared = self.options.iter().find(|(name, _)| plain_key(name) == plain_key(key));
        let mut settings = self.settings.clone();
        settings.retain(|(old, _)| plain_key(old) != plain_key(key));
        let place = settings.partition_point(|(other, _)| plain_key(other) < plain_key(key));
        settings
            .insert(place, (declared.map_or(key, |(name, _)| name).to_owned(), value.to_owned()));
        Ok(Arc::new(Self { settings, ..self.clone() }))
    }

    /// The text for UCI is released, as cells are hashed from it.
    fn declaration(&self) -> Option<String> {
        let Self { command, args, options, env, seed_option, go, deadline, protocol, .. } = self;
        let mut text = format!("runs {command:?} with the arguments {args:?}");
        text.extend(options.iter().map(|(name, value)| format!(", {name}={value}")));
        text.extend(env.iter().map(|(name, value)| format!(", {name}={value} in its environment")));
        text.extend(seed_option.iter().map(|name| format!(", a seed in {name}")));
        text += &match protocol {
            Protocol::Json => ", JSON lines".into(),
            Protocol::Uci => format!(", `go {go}`"),
            Protocol::Sanmill if go.is_empty() => ", our rules and time".into(),
            Protocol::Sanmill => format!(", our rules, `go {go}`"),
        };
        Some(text + &format!(" and a deadline of {} ms", deadline.as_millis()))
    }

    fn content(&self) -> Option<&str> {
        Some(&self.content)
    }

    fn identity(&self) -> Option<String> {
        let spelt = |name: &str| Spelling { name: name.into(), settings: self.settings.clone() };
        Some(match self.protocol {
            _ if is_program_name(&self.name) => {
                spelt(&format!("program-{}", self.content)).to_string()
            }
            // Cells from before programs had a hash keep their names. The plan holds the hash.
            Protocol::Uci => format!("{} {}", spelt(&self.name), self.declaration()?),
            _ => format!("{} {} made of {}", spelt(&self.name), self.declaration()?, self.content),
        })
    }

    fn check(&self, variant: &Variant) -> Result<()> {
        self.player(variant, &Resources::default()).map(drop)
    }

    fn try_out(&self, variant: &Variant, resources: &Resources) -> Result<()> {
        match self.player(variant, resources)?.try_out() {
            Err(forfeit) if !resources.is_halted() => {
                Err(bad_input!("the engine `{}` {}", self.name, forfeit.reason))
            }
            _ => Ok(()),
        }
    }

    fn build(self: Arc<Self>, variant: &Variant, resources: &Resources) -> Box<dyn Engine> {
        Box::new(self.player(variant, resources).expect("the variant has been checked"))
    }
}
