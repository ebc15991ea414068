//! An engine's opinion of a turn that was played.

use crate::engine::minimax::Minimax;
use crate::engine::v3::V3;
use crate::game::{Game, Turn};

pub enum Appraiser {
    Minimax(Box<Minimax>),
    V3(Box<V3>),
}

/// The scores are for the side that moves, and come from equally deep searches.
#[derive(Clone, Copy)]
pub struct Appraisal {
    pub best: Turn,
    pub best_score: i32,
    pub played_score: i32,
}

impl Appraiser {
    /// `played` is one of the game's legal turns.
    pub fn appraise(&mut self, game: &Game, played: Turn) -> Appraisal {
        let (best, best_score) = match self {
            Self::Minimax(engine) => {
                let analysis = engine.analyse(game.position());
                (
                    if analysis.best.contains(&played) { played } else { analysis.best[0] },
                    analysis.score,
                )
            }
            Self::V3(engine) => engine.best_turn(game, game.legal_turns()),
        };
        let played_score = match self {
            _ if best == played => best_score,
            Self::Minimax(engine) => engine.score_of(game.position(), played),
            // It would not search a lone turn.
            Self::V3(engine) => engine.best_turn(game, vec![played; 2]).1,
        };
        Appraisal { best, best_score, played_score }
    }
}
