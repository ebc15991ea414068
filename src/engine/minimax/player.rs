//! The search as an engine: noise, the cache of answers, and the choice among equal turns.

use super::horizon::Horizon;
use super::search::MinimaxSearch;
use super::spec::{MinimaxSpec, Ties};
use crate::base::cpu::dispatch;
use crate::base::dice::Dice;
use crate::engine::common::cache::SearchKind;
use crate::engine::common::player::{Analysis, Engine, Forfeit, Remarks};
use crate::engine::common::resources::Resources;
use crate::engine::random::player::random_turn;
use crate::game::{Game, Position, Rules, Turn};

pub struct Minimax {
    spec: MinimaxSpec,
    search: MinimaxSearch,
    /// `None` where searching is quicker than looking the answer up.
    kind: Option<SearchKind>,
    /// Of the last turn, unless noise chose it.
    score: Option<i32>,
}

impl Minimax {
    pub fn new(spec: MinimaxSpec, rules: Rules, resources: &Resources) -> Self {
        // An engine that takes the first of its best turns repeats itself often.
        let is_worth_asking = spec.scoring.depth > 2 || spec.ties == Ties::First;
        let kind = (is_worth_asking && !resources.is_measured).then(|| {
            // Which turn comes first in the alphabet differs from image to image.
            let settings = format!("{:?}", (rules, spec.scoring, spec.ties));
            resources.cache.kind(settings, rules.board, spec.ties == Ties::Random)
        });
        Self {
            spec,
            search: MinimaxSearch::new(rules, spec.scoring, resources.clone()),
            kind,
            score: None,
        }
    }

    /// Searches a position, without the cache of answers.
    pub fn analyse(&mut self, position: Position) -> Analysis {
        self.search.analyse(position, Ties::Random)
    }

    /// The exact score of one turn of the position that was analysed last.
    pub fn score_of(&mut self, position: Position, turn: Turn) -> i32 {
        self.search.score_of(position, turn)
    }

    fn answer(&mut self, position: Position) -> Analysis {
        let Some(kind) = self.kind else {
            return self.search.analyse(position, self.spec.ties);
        };
        let slot = kind.about(position);
        self.search.horizon.resources.cache.get(&slot).unwrap_or_else(|| {
            let (analysis, resources) =
                (self.search.analyse(position, self.spec.ties), &self.search.horizon.resources);
            if !resources.is_halted() {
                resources.cache.put(&slot, &analysis);
            }
            analysis
        })
    }
}

impl Engine for Minimax {
    fn nodes(&self) -> u64 {
        self.search.horizon.nodes.get()
    }

    fn new_game(&mut self) {
        if self.search.horizon.resources.is_measured {
            let Horizon { rules, ref resources, .. } = self.search.horizon;
            let fresh = MinimaxSearch::new(rules, self.spec.scoring, resources.clone());
            fresh.horizon.nodes.set(self.nodes());
            self.search = fresh;
        }
    }

    fn remarks(&self) -> Remarks {
        Remarks { score: self.score.map(f64::from), ..Remarks::default() }
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        self.score = None;
        if self.spec.noise > 0.0 && dice.chance(self.spec.noise) {
            let cpu = self.search.horizon.resources.cpu;
            return Ok(
                dispatch!(cpu, simd => random_turn(simd, game.rules(), game.position(), dice)),
            );
        }
        let Analysis { score, best } = self.answer(game.position());
        self.score = Some(score);
        Ok(match self.spec.ties {
            Ties::First => best[0],
            Ties::Random => *dice.pick(&best),
        })
    }
}
