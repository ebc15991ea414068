//! The players: how each is named and set up, and how it chooses a turn.

mod cpu;
mod evaluation;
pub mod minimax;
mod playout;
mod random;
mod resources;
mod spec;

pub use cpu::Cpu;
pub use playout::play_randomly;
pub use resources::Resources;
pub use spec::EngineSpec;
pub(crate) use spec::Kind;

use crate::dice::Dice;
use crate::game::{Game, Turn};

/// A player.
pub trait Engine {
    /// Called before each game. Forget here whatever could change the next game's play.
    fn new_game(&mut self) {}

    /// A legal turn for a game that is not over. Take all randomness from `dice`.
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Turn;

    /// How many positions it has searched since it was made, if it counts them.
    fn nodes(&self) -> u64 {
        0
    }
}

/// What a search found out about a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The value for the side to move. A loss in `n` turns scores `n - 100000`.
    pub score: i32,
    /// Every turn with that score, in alphabetical order; none if the game is over.
    pub best: Vec<Turn>,
}
