//! v1 and v2: fixed-depth negamax, whose answer depends on the position alone.
//!
//! They are defined by what they compute. Everything in this folder besides [`spec`] only makes
//! that quicker, and is held to a plain minimax by the tests.

mod answers;
mod children;
mod horizon;
mod list;
mod search;
mod spec;
mod transpositions;

pub use answers::AnswerCache;
pub use spec::{DEEPEST, MinimaxSpec, Ties, Version};

use fearless_simd::dispatch;

use self::answers::Question;
use self::search::Search;
use super::random::random_turn;
use super::{Analysis, Engine, Forfeit, Resources};
use crate::dice::Dice;
use crate::game::{Game, Position, Rules, Turn};

/// The score of a position that is already won.
pub const WIN: i32 = 100_000;

pub struct Minimax {
    spec: MinimaxSpec,
    search: Search,
    /// `None` where searching is quicker than looking the answer up.
    question: Option<Question>,
}

impl Minimax {
    pub fn new(spec: MinimaxSpec, rules: Rules, resources: &Resources) -> Self {
        let question =
            (spec.scoring.depth > 2).then(|| resources.answers.question(rules, spec.scoring));
        Self { spec, search: Search::new(rules, spec.scoring, resources.clone()), question }
    }

    /// Searches a position, without the cache of answers.
    pub fn analyse(&mut self, position: Position) -> Analysis {
        let mut best = Vec::new();
        let score = self.search.root(position, &mut best);
        best.sort_unstable();
        Analysis { score, best }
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

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        if self.spec.noise > 0.0 && dice.chance(self.spec.noise) {
            let level = self.search.resources.cpu.level;
            return Ok(
                dispatch!(level, simd => random_turn(simd, game.rules(), game.position(), dice)),
            );
        }
        let best = self.best_turns(game.position());
        Ok(match self.spec.ties {
            Ties::First => best[0],
            Ties::Random => *dice.pick(&best),
        })
    }
}
