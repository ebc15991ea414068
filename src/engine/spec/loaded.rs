//! A spec whose files have been read, and the engines that are built from it.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::appraiser::Appraiser;
use super::parsed::PlayerSpec;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::Sources;
use crate::engine::common::clock::Clock;
use crate::engine::common::player::{Analysis, Engine};
use crate::engine::common::resources::Resources;
use crate::engine::mcts::Mcts;
use crate::engine::minimax::{Minimax, MinimaxSpec, Version};
use crate::engine::perfect::{Perfect, look_up};
use crate::engine::random::player::Random;
use crate::engine::v3::{V3, V3Spec, V3Weights, WeightSet};
use crate::game::{Game, Rules, Variant};
use crate::solve::Tablebase;

/// It prints its files by their content, so that it has the same name wherever they lie.
#[derive(Clone)]
pub struct LoadedSpec {
    spec: PlayerSpec,
    weights: Option<Arc<V3Weights>>,
    tables: Option<Arc<Tablebase>>,
}

impl PlayerSpec {
    /// Reads the files that it names.
    pub fn load(mut self, sources: &Sources) -> Result<LoadedSpec> {
        let (mut weights, mut tables, mut searcher) = (None, None, &mut self);
        if let Self::Perfect(perfect) = searcher {
            if let Some(name) = &mut perfect.tables {
                let opened = Tablebase::open_whole(&sources.locate(name)).at("`tables`")?;
                (*name, tables) = (opened.name(), Some(Arc::new(opened)));
            }
            searcher = &mut perfect.fallback;
        }
        if let Self::V3(V3Spec { weights: WeightSet::File(name), .. }) = searcher {
            let (file, text) = sources.read(name, 1).at("`weights`")?;
            let read = V3Weights::parse(&text, &file).at("`weights`")?;
            (*name, weights) = (read.name(), Some(Arc::new(read)));
        }
        Ok(LoadedSpec { spec: self, weights, tables })
    }

    /// The engine, unless it needs a file. This is for a name from a table, which is never opened.
    pub fn without_files(&self) -> Option<LoadedSpec> {
        let needs_file =
            matches!(self, Self::Perfect(_) | Self::V3(V3Spec { weights: WeightSet::File(_), .. }));
        (!needs_file).then(|| LoadedSpec { spec: self.clone(), weights: None, tables: None })
    }
}

impl LoadedSpec {
    /// Reads a spec that the user gave, and the files that it names.
    pub fn open(text: &str) -> Result<Self> {
        text.parse::<PlayerSpec>()?.load(&Sources::default())
    }

    /// Changes a setting that names no file.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        debug_assert!(self.is_program() || PlayerSpec::axis_keys().any(|known| known == key));
        self.spec.set(key, value)
    }

    /// Under a clock, a v3 that names no limit of its own is limited by the clock alone.
    pub fn under(&self, clock: Clock) -> Self {
        let mut this = self.clone();
        if let PlayerSpec::V3(spec) = &mut this.spec
            && spec.has_no_limit()
        {
            spec.ms = (clock.base + clock.increment).as_millis() as u64;
        }
        this
    }

    /// Refuses a variant that it cannot play as its name promises.
    pub fn check(&self, variant: &Variant) -> Result<()> {
        match (&self.spec, &self.tables) {
            (_, Some(tables)) => tables.check_serve(variant),
            (PlayerSpec::Custom(engine), _) => engine.check(variant),
            (PlayerSpec::Perfect(_), None) => Err(bad_input!(
                "`perfect` needs tables: make them with `solve`, and write perfect:tables=DIR"
            )),
            _ => Ok(()),
        }
    }

    /// Refuses an engine that cannot score the positions of a variant.
    pub fn check_scores(&self, variant: &Variant) -> Result<()> {
        match self.without_tables() {
            PlayerSpec::Minimax(_) | PlayerSpec::V3(_) => self.check(variant),
            other => Err(bad_input!(
                "`{other}` does not score positions: name an engine that searches, such as `medium`"
            )),
        }
    }

    /// With no tables for the variant, `perfect` is its fallback.
    pub fn build(&self, variant: &Variant, resources: &Resources) -> Box<dyn Engine> {
        let rules = variant.rules;
        let engine: Box<dyn Engine> = match self.without_tables() {
            PlayerSpec::Random(spec) => Box::new(Random { by: spec.by, cpu: resources.cpu }),
            PlayerSpec::Minimax(spec) => Box::new(Minimax::new(*spec, rules, resources)),
            PlayerSpec::V3(spec) => Box::new(self.v3(spec, rules, resources)),
            PlayerSpec::Mcts(spec) => Box::new(Mcts::new(*spec, resources)),
            PlayerSpec::Custom(engine) => engine.clone().build(variant, resources),
            PlayerSpec::Perfect(_) => unreachable!("a fallback needs no tables"),
        };
        match self.tables.clone().filter(|tables| tables.serve(&rules)) {
            Some(tables) => Box::new(Perfect::new(tables, engine, rules, resources)),
            None => engine,
        }
    }

    /// The score and the best turns, from an engine that scores positions.
    pub fn analyse(&self, game: &Game, resources: &Resources) -> Result<Analysis> {
        let (rules, position) = (*game.rules(), game.position());
        self.check_scores(game.variant())?;
        if let Some(analysis) = self.tables.as_ref().and_then(|tables| look_up(tables, position)) {
            return Ok(analysis);
        }
        let minimax = |spec| Minimax::new(spec, rules, resources).analyse(position);
        match self.without_tables() {
            PlayerSpec::Minimax(spec) => Ok(minimax(*spec)),
            PlayerSpec::V3(spec) if game.outcome().is_none() => {
                let (turn, score) =
                    self.v3(spec, rules, resources).best_turn(game, game.legal_turns());
                Ok(Analysis { score, best: vec![turn] })
            }
            // A finished game needs no search.
            _ => Ok(minimax(MinimaxSpec::new(Version::V1, 1))),
        }
    }

    /// For judging turns, by an engine that scores positions without tables.
    pub fn appraiser(&self, variant: &Variant, resources: &Resources) -> Result<Appraiser> {
        self.check_scores(variant)?;
        match &self.spec {
            PlayerSpec::Minimax(spec) => {
                Ok(Appraiser::Minimax(Minimax::new(*spec, variant.rules, resources).into()))
            }
            PlayerSpec::V3(spec) => {
                Ok(Appraiser::V3(self.v3(spec, variant.rules, resources).into()))
            }
            _ => Err(bad_input!("to judge by solved tables, name them with --tables")),
        }
    }

    /// The weights that its v3 has under these rules.
    pub fn weights(&self, spec: &V3Spec, rules: &Rules) -> V3Weights {
        match (&self.weights, &spec.weights) {
            (Some(from_file), _) => V3Weights::clone(from_file),
            (None, WeightSet::Plain) => V3Weights::plain(),
            (None, _) => V3Weights::tuned(rules),
        }
    }

    fn v3(&self, spec: &V3Spec, rules: Rules, resources: &Resources) -> V3 {
        V3::new(spec, self.weights(spec, &rules), rules, resources)
    }

    /// What plays where no tables reach.
    fn without_tables(&self) -> &PlayerSpec {
        if let PlayerSpec::Perfect(spec) = &self.spec { &spec.fallback } else { &self.spec }
    }
}

impl From<MinimaxSpec> for LoadedSpec {
    fn from(spec: MinimaxSpec) -> Self {
        Self { spec: PlayerSpec::Minimax(spec), weights: None, tables: None }
    }
}

impl Deref for LoadedSpec {
    type Target = PlayerSpec;

    fn deref(&self) -> &PlayerSpec {
        &self.spec
    }
}

impl PartialEq for LoadedSpec {
    fn eq(&self, other: &Self) -> bool {
        self.spec == other.spec
    }
}

impl fmt::Display for LoadedSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.spec.fmt(f)
    }
}

impl fmt::Debug for LoadedSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
