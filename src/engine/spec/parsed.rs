//! Engines by name: `random`, `v1:depth=3`, `medium`. Nothing here opens a file.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use itertools::{Itertools, chain};

use super::custom::{CustomEngine, CustomEngines};
use crate::base::error::{Error, Result, bad_input};
use crate::base::input::{
    Meaning, Name, Setting, Settings, Spec, Spelling, Stated, choose, named, plain_key, split_spec,
};
use crate::engine::mcts::MctsSpec;
use crate::engine::minimax::{MinimaxSpec, Version};
use crate::engine::random::player::RandomSpec;
use crate::engine::v3::V3Spec;
use crate::engine::v4::V4Spec;

/// An engine's name and settings.
#[derive(Clone, Debug, PartialEq)]
pub enum PlayerSpec {
    Random(RandomSpec),
    Minimax(MinimaxSpec),
    V3(V3Spec),
    V4(V4Spec),
    Mcts(MctsSpec),
    Perfect(PerfectSpec),
    Custom(Arc<dyn CustomEngine>),
}

/// A player in a table or a manifest.
pub type PlayerName = Name<PlayerSpec>;

/// The levels are v2 at these depths.
pub const LEVELS: [(&str, u32); 3] = [("easy", 2), ("medium", 4), ("hard", 6)];

fn minimax(version: Version, depth: u32) -> PlayerSpec {
    PlayerSpec::Minimax(MinimaxSpec::new(version, depth))
}

/// Each built-in name's engine, with the settings that the name itself fixes.
fn built_in() -> Vec<(&'static str, Stated<PlayerSpec>)> {
    let plain = |(name, spec)| (name, Stated { spec, keys: Vec::new() });
    let fixing = |key: &str, spec| Stated { spec, keys: vec![key.into()] };
    let level = |(name, depth)| (name, fixing("depth", minimax(Version::V2, depth)));
    let engines = [
        ("random", PlayerSpec::Random(RandomSpec::default())),
        ("v1", minimax(Version::V1, 4)),
        ("v2", minimax(Version::V2, 4)),
        ("v3", PlayerSpec::V3(V3Spec::DEFAULT)),
        ("v4", PlayerSpec::V4(V4Spec::DEFAULT)),
        ("mcts", PlayerSpec::Mcts(MctsSpec::DEFAULT)),
        ("perfect", PlayerSpec::Perfect(PerfectSpec::default())),
    ];
    let v0 = fixing("perspective", PlayerSpec::Minimax(MinimaxSpec::v0(4)));
    chain!([("v0", v0)], engines.map(plain), LEVELS.map(level)).collect()
}

/// Whether a player is a built-in engine in our own spelling. It is quick enough for every row of a file.
pub fn is_built_in(player: &str) -> bool {
    static NAMES: LazyLock<Vec<String>> =
        LazyLock::new(|| built_in().iter().map(|(_, it)| it.spec.spelling().name).collect());
    let name = player.split(':').next().unwrap_or_default();
    NAMES.iter().any(|it| it == name)
}

impl Stated<PlayerSpec> {
    /// Reads a spec, whose name may be that of one of the `custom` engines.
    pub fn parse(text: &str, custom: &CustomEngines) -> Result<Self> {
        let (name, settings) = split_spec(text)?;
        let custom = custom.iter().map(|engine| {
            (engine.name(), Self { spec: PlayerSpec::Custom(engine.clone()), keys: Vec::new() })
        });
        let mut stated = choose("engine", name, &chain(custom, built_in()).collect_vec())?.clone();
        for (key, value) in settings {
            // Another program may tell capitals apart.
            let is_custom = stated.spec.custom().is_some();
            stated.spec.set(&if is_custom { key.to_owned() } else { plain_key(key) }, value)?;
            stated.keys.push(plain_key(key));
        }
        Ok(stated)
    }
}

impl PlayerSpec {
    /// The settings that can be axes: all but those that name a file.
    pub fn axis_keys() -> impl Iterator<Item = &'static str> {
        static KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
            built_in().iter().flat_map(|(_, it)| it.spec.own_axis_keys()).unique().collect()
        });
        KEYS.iter().copied()
    }

    fn own_axis_keys(&self) -> Vec<&'static str> {
        match self {
            Self::Random(_) => RandomSpec::keys().collect(),
            Self::Minimax(_) => MinimaxSpec::keys().collect(),
            Self::V3(_) => V3Spec::keys().filter(|key| *key != "weights").collect(),
            // Its other settings would take their keys from the programs that have the same.
            Self::V4(_) => vec!["depth", "nodes", "ms"],
            Self::Mcts(_) => MctsSpec::keys().collect(),
            Self::Perfect(_) | Self::Custom(_) => Vec::new(),
        }
    }

    /// Checks a value for one of the axis keys, and gives its canonical spelling.
    pub fn canonical_value(key: &str, value: &str) -> Result<String> {
        let mut engines = built_in().into_iter().map(|(_, stated)| stated.spec);
        match engines.find(|spec| spec.own_axis_keys().contains(&key)) {
            Some(Self::Random(spec)) => spec.canonical_value(key, value),
            Some(Self::Minimax(spec)) => spec.canonical_value(key, value),
            Some(Self::V3(spec)) => spec.canonical_value(key, value),
            Some(Self::V4(spec)) => spec.canonical_value(key, value),
            Some(Self::Mcts(spec)) => spec.canonical_value(key, value),
            Some(Self::Perfect(_) | Self::Custom(_)) | None => unreachable!("`{key}` is no axis"),
        }
    }

    /// A setting's value, or `None` if this engine has no such setting.
    pub fn get(&self, key: &str) -> Option<String> {
        match self {
            Self::Random(spec) => spec.get(key),
            Self::Minimax(spec) => spec.get(key),
            Self::V3(spec) => spec.get(key),
            Self::V4(spec) => spec.get(key),
            Self::Mcts(spec) => spec.get(key),
            Self::Perfect(spec) => spec.get(key),
            Self::Custom(engine) => engine.get(key),
        }
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match self {
            Self::Random(spec) => spec.set(key, value),
            Self::Minimax(spec) => spec.set(key, value),
            Self::V3(spec) => spec.set(key, value),
            Self::V4(spec) => spec.set(key, value),
            Self::Mcts(spec) => spec.set(key, value),
            Self::Perfect(spec) => spec.set(key, value),
            Self::Custom(engine) => engine.with(key, value).map(|changed| *engine = changed),
        }
    }

    pub fn is_plain_random(&self) -> bool {
        *self == Self::Random(RandomSpec::default())
    }

    pub fn custom(&self) -> Option<&dyn CustomEngine> {
        if let Self::Custom(engine) = self { Some(engine.as_ref()) } else { None }
    }

    /// All that tells it from other engines.
    pub fn identity(&self) -> String {
        self.custom().and_then(CustomEngine::identity).unwrap_or_else(|| self.to_string())
    }

    pub fn is_program(&self) -> bool {
        self.custom().is_some_and(|engine| engine.declaration().is_some())
    }
}

impl PlayerName {
    /// What to call it where no experiment says: by its level, if it is exactly one.
    pub fn familiar(&self) -> Self {
        let levels = LEVELS.map(|level| level.0.to_owned());
        let level = self.by_level(&levels).filter(|name| levels.contains(&name.to_string()));
        level.unwrap_or_else(|| self.clone())
    }

    /// The name with no settings.
    pub fn bare(&self) -> String {
        let as_written = || split_spec(self).map_or(&**self, |(name, _)| name).to_owned();
        self.meaning().map_or_else(as_written, |spec| spec.spelling().name)
    }

    /// The name by its level, such as `medium:noise=0.1`, if it is one of these levels.
    pub fn by_level(&self, levels: &[String]) -> Option<Self> {
        let PlayerSpec::Minimax(spec) = self.meaning()? else { return None };
        let (name, _) = LEVELS.iter().find(|(_, depth)| *depth == spec.scoring.depth)?;
        if spec.version != Version::V2 || !levels.iter().any(|level| level == name) {
            return None;
        }
        let mut spelling = Spelling { name: name.to_string(), ..spec.spelling() };
        spelling.settings.retain(|(key, _)| *key != "depth");
        Some(Self::new(spelling))
    }

    pub fn effort(&self, effort: Effort) -> Option<u64> {
        self.meaning()?.effort(effort)
    }
}

impl Meaning for PlayerSpec {
    fn has_name(name: &str) -> bool {
        static NAMES: LazyLock<Vec<&str>> =
            LazyLock::new(|| built_in().iter().map(|it| it.0).collect());
        NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
    }
}

impl Spec for PlayerSpec {
    fn spelling(&self) -> Spelling {
        match self {
            Self::Random(spec) => spec.spell("random", &RandomSpec::default(), &[]),
            Self::Minimax(spec) => spec.spelling(),
            Self::V3(spec) => spec.spelling(),
            Self::V4(spec) => spec.spelling(),
            Self::Mcts(spec) => spec.spell("mcts", &MctsSpec::DEFAULT, &[]),
            Self::Perfect(spec) => spec.spell("perfect", &PerfectSpec::default(), &[]),
            Self::Custom(engine) => {
                Spelling { name: engine.name().into(), settings: engine.settings().into() }
            }
        }
    }
}

impl FromStr for PlayerSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Stated::<Self>::parse(text, &[]).map(|stated| stated.spec)
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.spelling().fmt(f)
    }
}

/// It stands here because it holds another engine's spec.
#[derive(Clone, Debug, PartialEq)]
pub struct PerfectSpec {
    /// A folder's path, or once it is loaded the name that it has by its content.
    pub tables: Option<String>,
    pub fallback: Box<PlayerSpec>,
}

impl Default for PerfectSpec {
    fn default() -> Self {
        Self { tables: None, fallback: Box::new(minimax(Version::V2, 4)) }
    }
}

impl Settings for PerfectSpec {
    const KIND: &'static str = "setting of `perfect`";
    const SETTINGS: &'static [Setting<Self>] = &[
        Setting {
            key: "tables",
            get: |spec| spec.tables.clone().unwrap_or_default(),
            set: |spec, text| {
                spec.tables = Some(text.to_owned());
                Ok(())
            },
        },
        // A comma would end the setting, so semicolons stand between those of the fallback.
        Setting {
            key: "fallback",
            get: |spec| spec.fallback.to_string().replace(',', ";"),
            set: |spec, text| {
                if text.to_lowercase().starts_with("perfect") {
                    return Err(bad_input!("name an engine that needs no tables"));
                }
                text.replace(';', ",").parse().map(|fallback| *spec.fallback = fallback)
            },
        },
    ];
}

/// The settings that say how hard an engine thinks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Depth,
    Nodes,
    Playouts,
    Milliseconds,
}

// The names are the keys of the settings.
named!(Effort, "effort":
    "depth" => Depth, "nodes" => Nodes, "playouts" => Playouts, "ms" => Milliseconds,
);

impl Effort {
    pub fn grows_by_factors(self) -> bool {
        self != Self::Depth
    }
}
