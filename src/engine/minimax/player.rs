//! The search as an engine: noise, the cache of results, and the choice among equal turns.

use super::fast::FastSearch;
use super::plain::PlainSearch;
use super::spec::{MinimaxSpec, Ties};
use crate::base::cpu::dispatch;
use crate::base::dice::Dice;
use crate::engine::common::cache::SearchKind;
use crate::engine::common::player::{Analysis, Engine, Forfeit, Remarks, Scorer};
use crate::engine::common::resources::Resources;
use crate::engine::random::player::random_turn;
use crate::game::{Game, Position, Rules, Turn};

pub struct Minimax {
    spec: MinimaxSpec,
    rules: Rules,
    resources: Resources,
    search: Search,
    /// `None` where searching is quicker than looking the result up.
    kind: Option<SearchKind>,
    /// Of the last turn, unless noise chose it.
    score: Option<i32>,
    /// Of the searches before this one.
    nodes: u64,
}

enum Search {
    Fast(Box<FastSearch>),
    Plain(Box<PlainSearch>),
}

impl Search {
    fn analyse(&mut self, position: Position, ties: Ties) -> Analysis {
        match self {
            Self::Fast(search) => search.analyse(position, ties),
            Self::Plain(search) => search.analyse(position, ties),
        }
    }
}

impl Minimax {
    pub fn new(spec: MinimaxSpec, rules: Rules, resources: &Resources) -> Self {
        let search = match FastSearch::new(rules, spec.scoring, resources.clone()) {
            Some(fast) => Search::Fast(fast.into()),
            None => Search::Plain(PlainSearch::new(rules, spec.scoring, resources.clone()).into()),
        };
        // An engine that takes the first of its best turns repeats itself often.
        let is_worth_caching = spec.scoring.depth > 2 || spec.ties == Ties::First;
        let kind = (is_worth_caching && !resources.is_measured).then(|| {
            // Which turn comes first in the alphabet differs from image to image.
            let settings = format!("{:?}", (rules, spec.scoring, spec.ties));
            resources.cache.kind(settings, rules.board, spec.ties == Ties::Random)
        });
        Self { spec, rules, resources: resources.clone(), search, kind, score: None, nodes: 0 }
    }

    fn cached_analysis(&mut self, position: Position) -> Analysis {
        let Some(kind) = self.kind else { return self.search.analyse(position, self.spec.ties) };
        let slot = kind.about(position);
        self.resources.cache.get(&slot).unwrap_or_else(|| {
            let analysis = self.search.analyse(position, self.spec.ties);
            if !self.resources.is_halted() {
                self.resources.cache.put(&slot, &analysis);
            }
            analysis
        })
    }
}

impl Scorer for Minimax {
    fn analyse(&mut self, game: &Game) -> Analysis {
        self.search.analyse(game.position(), Ties::Random)
    }

    fn score_of(&mut self, game: &Game, turn: Turn) -> i32 {
        match &mut self.search {
            Search::Fast(search) => search.score_of(game.position(), turn),
            Search::Plain(search) => search.score_of(game.position(), turn),
        }
    }
}

impl Engine for Minimax {
    fn nodes(&self) -> u64 {
        match &self.search {
            Search::Fast(search) => self.nodes + search.nodes(),
            Search::Plain(search) => self.nodes + search.nodes,
        }
    }

    fn new_game(&mut self) {
        if self.resources.is_measured {
            *self =
                Self { nodes: self.nodes(), ..Self::new(self.spec, self.rules, &self.resources) };
        }
    }

    fn remarks(&self) -> Remarks {
        Remarks { score: self.score.map(f64::from), ..Remarks::default() }
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        self.score = None;
        if self.spec.noise > 0.0 && dice.chance(self.spec.noise) {
            let (cpu, position) = (self.resources.cpu, game.position());
            return Ok(dispatch!(cpu, simd => random_turn(simd, &self.rules, position, dice)));
        }
        let Analysis { score, best, .. } = self.cached_analysis(game.position());
        self.score = Some(score);
        Ok(match self.spec.ties {
            Ties::First => best[0],
            Ties::Random => *dice.pick(&best),
        })
    }
}
