//! All that is said of a program: how it is started, what it speaks, and its settings.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::conversation::Conversation;
use super::git::Version;
use super::json::JsonClient;
use super::launch::{CommandLine, Launch, is_python};
use super::player::{Client, ProgramPlayer};
use super::sanmill;
use super::uci::UciClient;
use crate::base::dice::short_hash;
use crate::base::error::{Result, bad_input};
use crate::base::input::{Sources, Spelling, is_from_git, named, plain_key, quoted, whole};
use crate::engine::common::player::Engine;
use crate::engine::common::resources::Resources;
use crate::engine::spec::custom::{CustomEngine, FileHashes};
use crate::engine::uci::number_after;
use crate::game::Variant;

const DEFAULT_DEADLINE: Duration = Duration::from_secs(10);
/// Sanmill starts its clock anew at each depth, and so takes several times its limit.
const DEADLINE_IN_MOVE_TIMES: u32 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Protocol {
    #[default]
    Uci,
    Json,
    /// UCI, with Sanmill's options for rules and time set from ours.
    Sanmill,
}
named!(Protocol, "protocol": "uci" => Uci, "json" => Json, "sanmill" => Sanmill);

#[derive(Clone, Debug, Default)]
pub struct Declaration {
    pub name: String,
    pub protocol: Protocol,
    pub line: CommandLine,
    /// Each with its value, or with those of an axis, which then gives the value.
    pub options: Vec<(String, OptionValue)>,
    /// What follows `go`, such as `depth 4`.
    pub go: String,
    /// An option that is given a number from the game's own stream before each game.
    pub seed_option: Option<String>,
    /// How long it may take over each answer, where there is no clock, if that is declared.
    pub deadline: Option<Duration>,
    /// They follow its name, and go before its options.
    settings: Vec<(String, String)>,
    launch: Launch,
    /// If its command is `git:REV:PATH`.
    version: Option<Version>,
    /// A hash of what it is made of.
    content: String,
}

#[derive(Clone, Debug)]
pub enum OptionValue {
    One(String),
    Axis(Vec<String>),
}

impl OptionValue {
    fn text(&self) -> &str {
        if let Self::One(text) = self { text } else { "" }
    }
}

/// Whether an engine's name is a program's path, now or in a commit.
pub fn is_program_name(name: &str) -> bool {
    name.contains(['/', '\\']) || is_python(name) || is_from_git(name)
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
        let mut this = Self { name: name.into(), protocol, ..Self::default() };
        this.line.command = command.into();
        if protocol == Protocol::Sanmill {
            this.line.args = vec!["uci".into()];
            this.seed_option = Some(sanmill::SEED_OPTION.into());
        }
        this
    }

    /// The engine that a name stands for with no declaration: a program's path, or `sanmill`.
    pub fn implied(name: &str, sources: &Sources) -> Result<Option<Self>> {
        check_plain(name)?;
        let declaration = match name {
            _ if name.eq_ignore_ascii_case("sanmill") => {
                Self::new("sanmill", "tgf", Protocol::Sanmill)
            }
            _ if !is_program_name(name) => return Ok(None),
            _ if name.starts_with(['=', '+', '-', '@']) => {
                return Err(bad_input!("write this program as ./{name}"));
            }
            _ if !is_from_git(name) && !sources.path(name).exists() => {
                return Err(bad_input!("the program {} does not exist", quoted(name)));
            }
            _ => Self::new(name, name, Protocol::Json),
        };
        declaration.located(sources).map(Some)
    }

    /// Finds its files and hashes them.
    pub fn located(self, sources: &Sources) -> Result<Self> {
        if is_from_git(&self.line.command) {
            return self.located_in_git(sources);
        }
        let launch = self.line.resolve(sources, self.protocol == Protocol::Json)?;
        Ok(Self { content: launch.content.hash.clone(), launch, ..self })
    }

    fn located_in_git(mut self, sources: &Sources) -> Result<Self> {
        let version = Version::open(&self.line.command, sources)?;
        let unpacked =
            CommandLine { command: version.file.display().to_string(), ..self.line.clone() };
        let in_the_tree = Sources::new(&version.folder, Vec::new(), false);
        let launch = unpacked.resolve(&in_the_tree, self.protocol == Protocol::Json)?;
        // The files that a declaration names may lie outside the tree.
        let names_files = !self.line.args.is_empty() || !self.line.files.is_empty();
        let further = if names_files { &*launch.content.hash } else { "" };
        let content = short_hash(&format!("{}\n{further}", version.origin));
        if self.name == self.line.command {
            self.name.clone_from(&version.name);
        }
        self.line.command.clone_from(&version.name);
        Ok(Self { launch, content, version: Some(version), ..self })
    }

    fn player(&self, variant: &Variant, resources: &Resources) -> Result<ProgramPlayer> {
        let (options, go, seed_option) =
            (self.all_options(), self.go.clone(), self.seed_option.clone());
        let uci = UciClient { options, go, seed_option, ..UciClient::default() };
        let client: Box<dyn Client> = match self.protocol {
            Protocol::Json => Box::new(JsonClient::new(&uci.options)),
            Protocol::Uci => Box::new(uci),
            Protocol::Sanmill => Box::new(sanmill::set_up(uci, variant)?),
        };
        let conversation = Conversation::new(self.launch.clone(), self.deadline(), resources);
        Ok(ProgramPlayer::new(conversation, client))
    }

    /// The time that each `go` names, if it does.
    fn move_time(&self) -> Option<Duration> {
        let ms = self.get("ms").filter(|_| self.protocol == Protocol::Sanmill);
        let ms = ms.and_then(|ms| whole(&ms, 1..=u32::MAX).ok());
        let ms = ms.or_else(|| number_after(&self.go, "movetime").map(|ms| ms as u32));
        ms.map(|ms| Duration::from_millis(ms.into()))
    }

    fn deadline(&self) -> Duration {
        let needed = self.move_time().unwrap_or_default() * DEADLINE_IN_MOVE_TIMES;
        self.deadline.unwrap_or(needed.max(DEFAULT_DEADLINE))
    }

    /// Its options, with its settings in their place.
    fn all_options(&self) -> Vec<(String, String)> {
        let is_set =
            |name: &str| self.settings.iter().any(|(key, _)| plain_key(key) == plain_key(name));
        let options = self.options.iter().filter(|(name, _)| !is_set(name));
        let options = options.map(|(name, value)| (name.clone(), value.text().to_owned()));
        options.chain(self.settings.iter().cloned()).collect()
    }

    /// As `identity` calls it, this is released, as cells are hashed from it.
    fn describe(&self, deadline: Duration, value: impl Fn(&OptionValue) -> String) -> String {
        let Self { line, options, seed_option, go, protocol, .. } = self;
        let mut text = format!("runs {:?} with the arguments {:?}", line.command, line.args);
        let build = self.version.as_ref().and_then(|version| version.build.as_ref());
        text.extend(build.map(|build| format!(", built by {build:?}")));
        text.extend(line.dir.iter().map(|dir| format!(" in {dir:?}")));
        text.extend(options.iter().map(|(name, it)| format!(", {name}={}", value(it))));
        let variables = line.env.iter();
        text.extend(variables.map(|(name, value)| format!(", {name}={value} in its environment")));
        text.extend(seed_option.iter().map(|name| format!(", a seed in {name}")));
        text += &match protocol {
            Protocol::Json => ", JSON lines".into(),
            Protocol::Uci => format!(", `go {go}`"),
            Protocol::Sanmill if go.is_empty() => ", our rules and time".into(),
            Protocol::Sanmill => format!(", our rules, `go {go}`"),
        };
        text + &format!(" and a deadline of {} ms", deadline.as_millis())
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
        let name = declared.map_or(key, |(name, _)| name);
        settings.insert(place, (name.to_owned(), value.to_owned()));
        Ok(Arc::new(Self { settings, ..self.clone() }))
    }

    fn declaration(&self) -> Option<String> {
        Some(self.describe(self.deadline(), |value| match value {
            OptionValue::One(text) => text.clone(),
            OptionValue::Axis(values) => format!("[{}]", values.iter().join(", ")),
        }))
    }

    fn content(&self) -> Option<&str> {
        Some(&self.content)
    }

    fn subject(&self) -> Option<&str> {
        Some(&self.version.as_ref()?.commit.subject)
    }

    fn own_file(&self) -> Option<&Path> {
        self.launch.own_file.as_deref()
    }

    fn is_watched(&self) -> bool {
        self.launch.is_watched
    }

    fn loaded(&self) -> FileHashes {
        self.launch.content.loaded()
    }

    fn look_at(&self, file: &str) {
        self.launch.content.look_at(file);
    }

    fn is_timed(&self) -> bool {
        let has_other_limit = |key| self.get(key).is_some_and(|it| !it.is_empty());
        let has_a_limit =
            !self.go.is_empty() || ["depth", "nodes"].into_iter().any(has_other_limit);
        self.move_time().is_some() || self.protocol == Protocol::Sanmill && !has_a_limit
    }

    fn defaults_of(
        &self,
        keys: &[&str],
        variant: &Variant,
        resources: &Resources,
    ) -> Vec<Option<String>> {
        match self.player(variant, resources) {
            Ok(player) if self.protocol != Protocol::Json => player.defaults_of(keys),
            Ok(_) | Err(_) => vec![None; keys.len()],
        }
    }

    fn identity(&self) -> Option<String> {
        let spelt = |name: &str| Spelling { name: name.into(), settings: self.settings.clone() };
        let deadline = self.deadline.unwrap_or(DEFAULT_DEADLINE);
        let (declared, content) =
            (self.describe(deadline, |value| value.text().into()), self.content()?);
        Some(match self.protocol {
            _ if is_program_name(&self.name) => spelt(&format!("program-{content}")).to_string(),
            // Cells from before programs had a hash keep their names. The plan holds the hash.
            Protocol::Uci => format!("{} {declared}", spelt(&self.name)),
            _ => format!("{} {declared} made of {content}", spelt(&self.name)),
        })
    }

    fn check(&self, variant: &Variant) -> Result<()> {
        self.player(variant, &Resources::default()).map(drop)
    }

    fn build(self: Arc<Self>, variant: &Variant, resources: &Resources) -> Box<dyn Engine> {
        Box::new(self.player(variant, resources).expect("the variant has been checked"))
    }
}
