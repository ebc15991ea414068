//! v3: the strongest search here. Unlike v1 and v2 it sees the game's history and the draw rules.

mod features;
mod order;
mod search;
mod spec;
mod table;
mod weights;

pub use features::{FEATURES, Phase, features};
pub use search::Search;
pub use spec::V3Spec;
pub use weights::{WeightSet, Weights};

use super::{Engine, Forfeit};
use crate::dice::Dice;
use crate::game::{Game, Turn};

impl Engine for Search {
    fn new_game(&mut self) {
        self.forget();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        // Of equally good turns the first is played, so their order is what varies the games.
        let mut turns = game.legal_turns();
        dice.shuffle(&mut turns);
        Ok(self.best_turn(game, turns).0)
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}
