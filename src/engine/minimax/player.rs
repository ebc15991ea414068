//! The search as an engine: noise, the cache of answers, and the choice among equal turns.

use super::answers::Question;
use super::search::MinimaxSearch;
use super::spec::{MinimaxSpec, Ties};
use crate::cpu::dispatch;
use crate::dice::Dice;
use crate::engine::player::{Analysis, Engine, Forfeit, Remarks};
use crate::engine::random::random_turn;
use crate::engine::resources::Resources;
use crate::game::{Game, Position, Rules, Turn};

pub struct Minimax {
    spec: MinimaxSpec,
    search: MinimaxSearch,
    /// `None` where searching is quicker than looking the answer up.
    question: Option<Question>,
    /// Of the last turn, if that was searched.
    score: Option<i32>,
}

impl Minimax {
    pub fn new(spec: MinimaxSpec, rules: Rules, resources: &Resources) -> Self {
        let question = (spec.scoring.depth > 2 && !resources.is_measured)
            .then(|| resources.answers.question(rules, spec.scoring));
        Self {
            spec,
            search: MinimaxSearch::new(rules, spec.scoring, resources.clone()),
            question,
            score: None,
        }
    }

    /// Searches a position, without the cache of answers.
    pub fn analyse(&mut self, position: Position) -> Analysis {
        let mut best = Vec::new();
        let score = self.search.root(position, &mut best);
        best.sort_unstable();
        self.score = Some(score);
        Analysis { score, best }
    }

    /// The exact score of one turn of the position that was analysed last.
    pub fn score_of(&mut self, position: Position, turn: Turn) -> i32 {
        self.search.root_turn(position, turn)
    }

    fn best_turns(&mut self, position: Position) -> Vec<Turn> {
        let Some(question) = self.question else { return self.analyse(position).best };
        let slot = question.about(position);
        self.search.resources.answers.get(&slot).unwrap_or_else(|| {
            let best = self.analyse(position).best;
            if !self.search.resources.is_halted() {
                self.search.resources.answers.put(&slot, &best);
            }
            best
        })
    }
}

impl Engine for Minimax {
    fn nodes(&self) -> u64 {
        self.search.nodes
    }

    fn new_game(&mut self) {
        if self.search.resources.is_measured {
            let MinimaxSearch { rules, scoring, ref resources, .. } = self.search;
            let nodes = self.search.nodes;
            self.search = MinimaxSearch::new(rules, scoring, resources.clone());
            self.search.nodes = nodes;
        }
    }

    fn remarks(&self) -> Remarks {
        Remarks { score: self.score.map(f64::from), ..Remarks::default() }
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        self.score = None;
        if self.spec.noise > 0.0 && dice.chance(self.spec.noise) {
            let cpu = self.search.resources.cpu;
            return Ok(
                dispatch!(cpu, simd => random_turn(simd, game.rules(), game.position(), dice)),
            );
        }
        let best = self.best_turns(game.position());
        Ok(match self.spec.ties {
            Ties::First => best[0],
            Ties::Random => *dice.pick(&best),
        })
    }
}
