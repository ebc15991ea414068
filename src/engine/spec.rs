//! Engines by name: `random`, `v1:depth=3`, `medium`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use itertools::{Itertools, chain};

use super::external::{Declaration, External};
use super::mcts::{Mcts, MctsSpec};
use super::minimax::{Minimax, MinimaxSpec, Version};
use super::perfect::{Perfect, PerfectSpec};
use super::random::{By, Random, RandomSpec};
use super::v3::{self, V3Spec};
use super::{Analysis, Engine, Resources};
use crate::error::{Error, Result, bad_input};
use crate::game::{Game, Position, Variant};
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
    V3(V3Spec),
    Mcts(MctsSpec),
    Perfect(PerfectSpec),
    External(Arc<Declaration>),
    Guest(Guest),
}

/// An engine that a user of the library has entered.
#[derive(Clone)]
pub(crate) struct Guest {
    pub name: String,
    pub make: Arc<dyn Fn() -> Box<dyn Engine> + Send + Sync>,
}

/// Each name's engine, and the settings that the name itself fixes.
const NAMES: [(&str, (Kind, &[&str])); 9] = [
    ("random", (Kind::Random(RandomSpec { by: By::Move }), &[])),
    ("v1", (Kind::Minimax(MinimaxSpec::new(Version::V1, 4)), &[])),
    ("v2", (Kind::Minimax(MinimaxSpec::new(Version::V2, 4)), &[])),
    ("easy", (Kind::Minimax(MinimaxSpec::new(Version::V2, 2)), &["depth"])),
    ("medium", (Kind::Minimax(MinimaxSpec::new(Version::V2, 4)), &["depth"])),
    ("hard", (Kind::Minimax(MinimaxSpec::new(Version::V2, 6)), &["depth"])),
    ("v3", (Kind::V3(V3Spec::DEFAULT), &[])),
    ("mcts", (Kind::Mcts(MctsSpec::DEFAULT), &[])),
    ("perfect", (Kind::Perfect(PerfectSpec::DEFAULT), &[])),
];

impl EngineSpec {
    /// Reads a spec, which may name one of the `declared` engines, and tells which settings it names.
    pub(crate) fn parse_naming(spec: &str, declared: &[Self]) -> Result<(Self, Vec<String>)> {
        let (name, settings) = split_spec(spec)?;
        let declared = declared.iter().map(|engine| (engine.to_string(), engine)).collect_vec();
        let more =
            declared.iter().map(|(name, engine)| (name.as_str(), (engine.0.clone(), &[][..])));
        let (kind, fixed) = choose("engine", name, &chain(NAMES, more).collect_vec())?.clone();
        let (mut engine, mut named) =
            (Self(kind), fixed.iter().map(|&key| key.to_owned()).collect_vec());
        for (key, value) in settings {
            engine.set(&key, value)?;
            named.push(key);
        }
        Ok((engine, named))
    }

    /// The settings that can be axes: all but those that name a file.
    pub(crate) fn all_keys() -> impl Iterator<Item = &'static str> {
        let keys =
            chain!(MinimaxSpec::keys(), RandomSpec::keys(), V3Spec::keys(), MctsSpec::keys());
        keys.unique().filter(|key| *key != "weights")
    }

    /// Checks a value against an engine that takes its key, and gives its canonical spelling.
    pub(crate) fn canonical_value(key: &str, value: &str) -> Result<String> {
        match key {
            _ if RandomSpec::keys().contains(key) => {
                RandomSpec::default().canonical_value(key, value)
            }
            _ if MctsSpec::keys().contains(key) => MctsSpec::DEFAULT.canonical_value(key, value),
            _ if V3Spec::keys().contains(key) => V3Spec::DEFAULT.canonical_value(key, value),
            _ => MinimaxSpec::new(Version::V2, 4).canonical_value(key, value),
        }
    }

    /// A setting's value, or `None` if this engine has no such setting.
    pub(crate) fn get(&self, key: &str) -> Option<String> {
        match &self.0 {
            Kind::Random(spec) => spec.get(key),
            Kind::Minimax(spec) => spec.get(key),
            Kind::V3(spec) => spec.get(key),
            Kind::Mcts(spec) => spec.get(key),
            Kind::Perfect(spec) => spec.get(key),
            Kind::External(_) | Kind::Guest(_) => None,
        }
    }

    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match &mut self.0 {
            Kind::Random(spec) => spec.set(key, value),
            Kind::Minimax(spec) => spec.set(key, value),
            Kind::V3(spec) => spec.set(key, value),
            Kind::Mcts(spec) => spec.set(key, value),
            Kind::Perfect(spec) => spec.set(key, value),
            Kind::External(_) | Kind::Guest(_) => {
                Err(bad_input!("`{self}` takes no settings after its name"))
            }
        }
    }

    pub(crate) fn depth(&self) -> Option<u32> {
        self.get("depth")?.parse().ok()
    }

    /// Whether it is known to answer a game with the same turn always.
    pub(crate) fn is_deterministic(&self) -> bool {
        matches!(&self.0, Kind::Minimax(spec) if spec.is_deterministic())
    }

    /// Whether a seed is known to give the same games every time.
    pub(crate) fn is_reproducible(&self) -> bool {
        match &self.0 {
            Kind::Perfect(spec) => spec.fallback().is_reproducible(),
            kind => !matches!(kind, Kind::External(_) | Kind::V3(V3Spec { ms: 1.., .. })),
        }
    }

    /// Refuses a variant that it cannot play as its name promises.
    pub(crate) fn check(&self, variant: &Variant) -> Result<()> {
        if let Kind::Perfect(spec) = &self.0 { spec.check(variant) } else { Ok(()) }
    }

    pub(crate) fn is_plain_random(&self) -> bool {
        self.0 == Kind::Random(RandomSpec::default())
    }

    pub(crate) fn declaration(&self) -> Option<&Declaration> {
        if let Kind::External(declaration) = &self.0 { Some(declaration) } else { None }
    }

    /// All that tells it from other engines: its name, and for a program its declaration.
    pub(crate) fn identity(&self) -> String {
        self.declaration()
            .map_or_else(|| self.to_string(), |declaration| format!("{self} {declaration}"))
    }

    /// A player for games of `variant`. With no tables for it, `perfect` plays as its fallback.
    pub fn engine(&self, variant: &Variant) -> Box<dyn Engine> {
        self.build(variant, &Resources::default())
    }

    pub(crate) fn build(&self, variant: &Variant, resources: &Resources) -> Box<dyn Engine> {
        match &self.0 {
            Kind::Random(spec) => Box::new(Random { by: spec.by, cpu: resources.cpu }),
            Kind::Minimax(spec) => Box::new(Minimax::new(*spec, variant.rules, resources)),
            Kind::V3(spec) => Box::new(v3::Search::new(spec, variant.rules, resources)),
            Kind::Mcts(spec) => Box::new(Mcts::new(*spec, resources)),
            Kind::Perfect(spec) => {
                let fallback = spec.fallback().build(variant, resources);
                Box::new(Perfect { spec: spec.clone(), fallback })
            }
            Kind::External(declaration) => Box::new(External::new(declaration, resources)),
            Kind::Guest(guest) => (guest.make)(),
        }
    }

    /// The score and the best turns of a position, for an engine that scores positions.
    pub fn analyse(&self, variant: &Variant, position: Position) -> Result<Analysis> {
        self.analyse_game(&Game::from_position(*variant, position), &Resources::default())
    }

    pub(crate) fn analyse_game(&self, game: &Game, resources: &Resources) -> Result<Analysis> {
        let minimax = |spec| Minimax::new(spec, *game.rules(), resources).analyse(game.position());
        match &self.0 {
            Kind::Minimax(spec) => Ok(minimax(*spec)),
            Kind::V3(_) if game.outcome().is_some() => {
                Ok(minimax(MinimaxSpec::new(Version::V1, 1)))
            }
            Kind::V3(spec) => {
                let (turn, score) = v3::Search::new(spec, *game.rules(), resources)
                    .best_turn(game, game.legal_turns());
                Ok(Analysis { score, best: vec![turn] })
            }
            Kind::Perfect(spec) => {
                spec.check(game.variant())?;
                spec.analyse(game).map_or_else(|| spec.fallback().analyse_game(game, resources), Ok)
            }
            _ => Err(bad_input!(
                "`{self}` does not score positions: name an engine that searches, such as `medium`"
            )),
        }
    }
}

impl FromStr for EngineSpec {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self> {
        Self::parse_naming(spec, &[]).map(|(engine, _)| engine)
    }
}

impl fmt::Display for EngineSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match &self.0 {
            Kind::Random(spec) => spec.spell("random", &RandomSpec::default(), &[]),
            Kind::Minimax(spec) => spec.canonical(),
            Kind::V3(spec) => spec.canonical(),
            Kind::Mcts(spec) => spec.spell("mcts", &MctsSpec::DEFAULT, &[]),
            Kind::Perfect(spec) => spec.canonical(),
            Kind::External(declaration) => declaration.name.clone(),
            Kind::Guest(guest) => guest.name.clone(),
        })
    }
}

impl fmt::Debug for Guest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl PartialEq for Guest {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
