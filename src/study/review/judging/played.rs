//! A game that is to be judged, as it was played.

use crate::base::error::Result;
use crate::game::{Game, Position, Turn, Winner};
use crate::run::archive::{GameRow, replay};

pub struct PlayedGame {
    pub game: Game,
    /// Each turn, with the position before it.
    pub turns: Vec<(Position, Turn)>,
    /// `None` if it was broken off.
    pub result: Option<Winner>,
    pub origin: GameOrigin,
}

pub struct GameOrigin {
    pub cell: String,
    /// Its place among a run's cells.
    pub cell_index: usize,
    pub number: u64,
    pub players: [String; 2],
    /// How many turns were not the players' own.
    pub opening: usize,
    /// Games that may share an opening are in one group. `None` if the game has no randomness.
    pub group: Option<u64>,
}

impl PlayedGame {
    /// `game` stands where the row's turns begin.
    pub fn new(mut game: Game, row: &GameRow, origin: GameOrigin) -> Result<Self> {
        let mut turns = Vec::new();
        let stated = replay(&mut game, row, |game, turn| {
            turns.push((game.position(), turn));
            Ok(())
        })?;
        let result = stated.or(game.outcome().map(|outcome| outcome.winner));
        Ok(Self { game, turns, result, origin })
    }

    pub fn is_forfeited(&self) -> bool {
        self.game.outcome().is_some_and(|outcome| outcome.ending.is_forfeit())
    }
}
