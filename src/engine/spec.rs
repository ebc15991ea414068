//! Engines by name: `random`, `v1:depth=3`, `medium`.

use std::fmt;
use std::str::FromStr;

use super::minimax::{Minimax, MinimaxSpec, Version};
use super::random::{By, Random, RandomSpec};
use super::{Analysis, Engine, Resources};
use crate::error::{Error, Result, bad_input};
use crate::game::{Position, Variant};
use crate::input::{Settings, choose, split_spec};

/// An engine's name and settings, from which any number of players can be made.
///
/// ```
/// use millstat::{EngineSpec, Variant};
///
/// let medium: EngineSpec = "medium".parse()?;
/// assert_eq!(medium.to_string(), "v2:depth=4");
///
/// let morabaraba = Variant::default();
/// let analysis = medium.analyse(&morabaraba, morabaraba.start())?;
/// assert_eq!(analysis.best[0].to_string(), "b2");
/// # Ok::<(), millstat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct EngineSpec(pub(crate) Kind);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Random(RandomSpec),
    Minimax(MinimaxSpec),
}

/// Each name's engine, and the settings that the name itself fixes.
const NAMES: [(&str, (Kind, &[&str])); 6] = [
    ("random", (Kind::Random(RandomSpec { by: By::Move }), &[])),
    ("v1", (Kind::Minimax(MinimaxSpec::new(Version::V1, 4)), &[])),
    ("v2", (Kind::Minimax(MinimaxSpec::new(Version::V2, 4)), &[])),
    ("easy", (Kind::Minimax(MinimaxSpec::new(Version::V2, 2)), &["depth"])),
    ("medium", (Kind::Minimax(MinimaxSpec::new(Version::V2, 4)), &["depth"])),
    ("hard", (Kind::Minimax(MinimaxSpec::new(Version::V2, 6)), &["depth"])),
];

impl EngineSpec {
    /// Reads a spec, and tells which settings it names.
    pub(crate) fn parse_naming(spec: &str) -> Result<(Self, Vec<String>)> {
        let (name, settings) = split_spec(spec)?;
        let (kind, fixed) = choose("engine", name, &NAMES)?.clone();
        let mut engine = Self(kind);
        let mut named: Vec<String> = fixed.iter().map(|&key| key.into()).collect();
        for (key, value) in settings {
            engine.set(&key, value)?;
            named.push(key);
        }
        Ok((engine, named))
    }

    /// The keys that some engine takes.
    pub(crate) fn all_keys() -> impl Iterator<Item = &'static str> {
        MinimaxSpec::keys().chain(RandomSpec::keys())
    }

    /// Checks a value against an engine that takes its key, and gives its canonical spelling.
    pub(crate) fn canonical_value(key: &str, value: &str) -> Result<String> {
        match RandomSpec::setting(key) {
            Ok(_) => RandomSpec::default().canonical_value(key, value),
            Err(_) => MinimaxSpec::new(Version::V2, 4).canonical_value(key, value),
        }
    }

    /// A setting's value, or `None` if this engine has no such setting.
    pub(crate) fn get(&self, key: &str) -> Option<String> {
        match &self.0 {
            Kind::Random(spec) => spec.get(key),
            Kind::Minimax(spec) => spec.get(key),
        }
    }

    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match &mut self.0 {
            Kind::Random(spec) => spec.set(key, value),
            Kind::Minimax(spec) => spec.set(key, value),
        }
    }

    pub(crate) fn depth(&self) -> Option<u32> {
        self.get("depth")?.parse().ok()
    }

    /// Whether it always answers a game with the same turn.
    pub(crate) fn is_deterministic(&self) -> bool {
        match &self.0 {
            Kind::Random(_) => false,
            Kind::Minimax(spec) => spec.is_deterministic(),
        }
    }

    pub(crate) fn is_plain_random(&self) -> bool {
        self.0 == Kind::Random(RandomSpec::default())
    }

    /// A player for games of `variant`.
    pub fn engine(&self, variant: &Variant) -> Box<dyn Engine> {
        self.build(variant, &Resources::default())
    }

    pub(crate) fn build(&self, variant: &Variant, resources: &Resources) -> Box<dyn Engine> {
        match &self.0 {
            Kind::Random(spec) => Box::new(Random { by: spec.by, cpu: resources.cpu }),
            Kind::Minimax(spec) => Box::new(Minimax::new(*spec, variant.rules, resources)),
        }
    }

    /// The score and the best turns of a position, if this engine searches.
    pub fn analyse(&self, variant: &Variant, position: Position) -> Result<Analysis> {
        self.analyse_with(variant, position, &Resources::default())
    }

    pub(crate) fn analyse_with(
        &self,
        variant: &Variant,
        position: Position,
        resources: &Resources,
    ) -> Result<Analysis> {
        match &self.0 {
            Kind::Minimax(spec) => {
                Ok(Minimax::new(*spec, variant.rules, resources).analyse(position))
            }
            Kind::Random(_) => Err(bad_input!(
                "`{self}` does not score positions: name an engine that searches, such as `medium`"
            )),
        }
    }
}

impl FromStr for EngineSpec {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self> {
        Self::parse_naming(spec).map(|(engine, _)| engine)
    }
}

impl fmt::Display for EngineSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match &self.0 {
            Kind::Random(spec) => spec.spell("random", &RandomSpec::default(), &[]),
            Kind::Minimax(spec) => spec.canonical(),
        })
    }
}
