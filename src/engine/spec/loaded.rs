//! A spec whose files have been read, and the engines that are built from it.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use itertools::Itertools;

use super::parsed::PerfectSpec;
use super::parsed::PlayerSpec::{self, Custom, Mcts, Minimax, Perfect, Random, V3, V4};
use crate::base::check::tested_assert;
use crate::base::dice::Dice;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::{Settings, Sources};
use crate::engine::common::clock::{Clock, TimeLeft};
use crate::engine::common::player::{Analysis, Engine, Failing, Scorer, WIN};
use crate::engine::common::resources::Resources;
use crate::engine::minimax::MinimaxSpec;
use crate::engine::perfect::look_up;
use crate::engine::v3::{V3Spec, V3Weights, WeightSet};
use crate::engine::v4::{V4Spec, V4Weights};
use crate::engine::{mcts, minimax, perfect, random, v3, v4};
use crate::game::{Game, Position, Rules, Turn, Variant};
use crate::solve::{Sector, Tablebase};

/// It prints its files by their content, so that it has the same name wherever they lie.
#[derive(Clone)]
pub struct LoadedSpec {
    spec: PlayerSpec,
    weights: Option<WeightsFile>,
    tables: Option<Arc<Tablebase>>,
}

#[derive(Clone)]
enum WeightsFile {
    V3(Arc<V3Weights>),
    V4(Arc<V4Weights>),
}

impl PlayerSpec {
    /// Reads the files that it names.
    pub fn load(mut self, sources: &Sources) -> Result<LoadedSpec> {
        let (mut weights, mut tables) = (None, None);
        match &mut self {
            Perfect(perfect) => {
                if let Some(name) = &mut perfect.tables {
                    let opened = Tablebase::open(&sources.locate(name)).at("`tables`")?;
                    (*name, tables) = (opened.name(), Some(Arc::new(opened)));
                }
                let fallback = perfect.fallback.clone().load(sources)?;
                (*perfect.fallback, weights) = (fallback.spec, fallback.weights);
            }
            V3(V3Spec { weights: WeightSet::File(name), .. }) => {
                let (file, text) = sources.read(name, 1).at("`weights`")?;
                let read = V3Weights::parse(&text, &file).at("`weights`")?;
                (*name, weights) = (read.name(), Some(WeightsFile::V3(read.into())));
            }
            V4(V4Spec { weights: Some(name), .. }) => {
                let read = V4Weights::read(name, sources).at("`weights`")?;
                (*name, weights) = (read.name(), Some(WeightsFile::V4(read.into())));
            }
            Random(_) | Minimax(_) | V3(_) | V4(_) | Mcts(_) | Custom(_) => {}
        }
        Ok(LoadedSpec { spec: self, weights, tables })
    }

    /// The engine, unless it needs a file. This is for a name from a table, which is never opened.
    pub fn without_files(&self) -> Option<LoadedSpec> {
        match self {
            Perfect(_)
            | V3(V3Spec { weights: WeightSet::File(_), .. })
            | V4(V4Spec { weights: Some(_), .. }) => None,
            Random(_) | Minimax(_) | V3(_) | V4(_) | Mcts(_) | Custom(_) => {
                Some(LoadedSpec { spec: self.clone(), weights: None, tables: None })
            }
        }
    }
}

impl LoadedSpec {
    /// Reads a spec that the user gave, and the files that it names.
    pub fn open(text: &str) -> Result<Self> {
        text.parse::<PlayerSpec>()?.load(&Sources::default())
    }

    /// Changes a setting that names no file.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        tested_assert!(self.is_program() || PlayerSpec::axis_keys().any(|known| known == key));
        self.spec.set(key, value)
    }

    /// The same engine with some such settings changed.
    pub fn with(&self, settings: &[(String, String)]) -> Result<Self> {
        let mut this = self.clone();
        settings.iter().try_for_each(|(key, value)| this.set(key, value)).map(|()| this)
    }

    /// Under a clock, an engine that names no limit of its own is limited by the clock alone.
    pub fn under(&self, clock: Clock) -> Self {
        let mut this = self.clone();
        match &mut this.spec {
            V3(spec) | V4(V4Spec { search: spec, .. }) if spec.has_no_limit() => {
                spec.ms = (clock.base + clock.increment).as_millis() as u64
            }
            Random(_) | Minimax(_) | V3(_) | V4(_) | Mcts(_) | Perfect(_) | Custom(_) => {}
        }
        this
    }

    /// Refuses a variant that it cannot play as its name promises.
    pub fn check(&self, variant: &Variant) -> Result<()> {
        if let V4(_) = self.without_tables() {
            v4::check_knows(variant)?;
            self.v4_weights().map_or(Ok(()), |weights| weights.check_serve(variant))?;
        }
        match (&self.spec, &self.tables) {
            (Random(_) | Minimax(_) | V3(_) | V4(_) | Mcts(_), _) => Ok(()),
            (Custom(engine), _) => engine.check(variant),
            (Perfect(_), Some(tables)) => tables.check_serve(variant),
            (Perfect(_), None) => Err(bad_input!(
                "`perfect` needs tables: make them with `solve`, and write perfect:tables=DIR"
            )),
        }
    }

    /// With no tables for the variant, `perfect` is its fallback.
    pub fn build(&self, variant: &Variant, resources: &Resources) -> Box<dyn Engine> {
        let rules = variant.rules;
        let engine: Box<dyn Engine> = match self.without_tables() {
            Random(spec) => Box::new(random::player::Random { by: spec.by, cpu: resources.cpu }),
            Minimax(spec) => Box::new(minimax::Minimax::new(*spec, rules, resources)),
            V3(spec) => Box::new(self.v3(spec, rules, resources)),
            V4(spec) => Box::new(v4::V4::new(spec, self.v4_weights(), rules, resources)),
            Mcts(spec) => Box::new(mcts::Mcts::new(*spec, resources)),
            Custom(engine) => engine.clone().build(variant, resources),
            Perfect(_) => unreachable!("a fallback needs no tables"),
        };
        match self.tables.clone().filter(|tables| tables.serve(&rules)) {
            Some(tables) => Box::new(perfect::Perfect::new(tables, engine, rules, resources)),
            None => engine,
        }
    }

    /// Finds out whether a program can play at all, by asking it for a turn of a game that is not over.
    pub fn try_out(
        &self,
        game: &Game,
        time: Option<TimeLeft>,
        resources: &Resources,
    ) -> Result<()> {
        let Some(program) = self.custom().filter(|_| self.is_program()) else { return Ok(()) };
        let mut engine = self.build(game.variant(), resources);
        time.inspect(|&time| engine.watch_clock(time));
        match engine.choose(game, &mut Dice::new(0)) {
            Err(forfeit) if forfeit.failing != Failing::WrongAnswer && !resources.is_halted() => {
                Err(bad_input!("the engine `{}` {forfeit}", program.name()))
            }
            Ok(_) | Err(_) => Ok(()),
        }
    }

    /// Those of some legal turns that keep the most by its tables, or all where it has none.
    pub fn best_by_tables(&self, game: &Game, turns: Vec<Turn>) -> Result<Vec<Turn>> {
        let Some(tables) = &self.tables else { return Ok(turns) };
        let Some(mut valued) = tables.turns(game)? else { return Ok(turns) };
        valued.retain(|it| turns.contains(&it.turn));
        let best = tables.ranked(game, &valued)?.into_iter().max_set_by_key(|it| it.rank);
        Ok(best.iter().map(|it| it.turn).collect())
    }

    /// What scores positions where no tables reach. It refuses an engine that cannot.
    pub fn scorer(&self, variant: &Variant, resources: &Resources) -> Result<Box<dyn Scorer>> {
        let scorer: Box<dyn Scorer> = match self.without_tables() {
            Minimax(spec) => Box::new(minimax::Minimax::new(*spec, variant.rules, resources)),
            V3(spec) => Box::new(self.v3(spec, variant.rules, resources)),
            V4(spec) => Box::new(v4::V4::new(spec, self.v4_weights(), variant.rules, resources)),
            other @ (Random(_) | Mcts(_) | Perfect(_) | Custom(_)) => {
                return Err(bad_input!(
                    "`{other}` does not score positions: name an engine that searches, such as `medium`"
                ));
            }
        };
        self.check(variant).map(|()| scorer)
    }

    /// Whether it has tables, and they leave out one of these positions.
    pub fn needs_fallback_in(&self, mut positions: impl Iterator<Item = Position>) -> bool {
        let Some(tables) = &self.tables else { return false };
        positions.any(|position| !tables.reaches(Sector::of(position)))
    }

    /// Its name for games from these positions, which shows any fallback that will play.
    pub fn name_in(&self, positions: impl Iterator<Item = Position>) -> String {
        match &self.spec {
            Perfect(spec) if self.needs_fallback_in(positions) => {
                spec.spell("perfect", &PerfectSpec::default(), &["fallback"]).to_string()
            }
            Random(_) | Minimax(_) | V3(_) | V4(_) | Mcts(_) | Perfect(_) | Custom(_) => {
                self.to_string()
            }
        }
    }

    pub fn has_tables(&self) -> bool {
        self.tables.is_some()
    }

    /// The score and the best turns, from an engine that scores positions.
    pub fn analyse(&self, game: &Game, resources: &Resources) -> Result<Analysis> {
        let (variant, position) = (*game.variant(), game.position());
        let mut scorer = self.scorer(&variant, resources)?;
        let solved = self.tables.as_ref().map_or(Ok(None), |tables| look_up(tables, game))?;
        let mover = position.side_to_move();
        Ok(solved.unwrap_or_else(|| match (variant.rules.ending(position), game.outcome()) {
            (Some(end), _) => Analysis::new(end.sign_for(mover) * WIN, Vec::new()),
            (None, Some(_)) => scorer.analyse(&Game::from_position(variant, position)),
            (None, None) => scorer.analyse(game),
        }))
    }

    /// The weights that its v3 has under these rules.
    pub fn weights(&self, spec: &V3Spec, rules: &Rules) -> V3Weights {
        match (&self.weights, &spec.weights) {
            (Some(WeightsFile::V3(from_file)), _) => V3Weights::clone(from_file),
            (_, WeightSet::Plain) => V3Weights::plain(),
            (_, _) => V3Weights::tuned(rules),
        }
    }

    fn v4_weights(&self) -> Option<Arc<V4Weights>> {
        let Some(WeightsFile::V4(weights)) = &self.weights else { return None };
        Some(weights.clone())
    }

    fn v3(&self, spec: &V3Spec, rules: Rules, resources: &Resources) -> v3::V3 {
        v3::V3::new(spec, self.weights(spec, &rules), rules, resources)
    }

    /// What plays where no tables reach.
    fn without_tables(&self) -> &PlayerSpec {
        if let Perfect(spec) = &self.spec { &spec.fallback } else { &self.spec }
    }
}

impl From<MinimaxSpec> for LoadedSpec {
    fn from(spec: MinimaxSpec) -> Self {
        Self { spec: Minimax(spec), weights: None, tables: None }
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
