//! Perfect play from solved tables, and another engine's where they do not reach.

use std::sync::Arc;

use super::player::{Analysis, Engine, Forfeit, WIN};
use crate::dice::Dice;
use crate::game::{Game, Position, Turn};
use crate::solve::Tables;

pub struct Perfect {
    /// They serve the variant that it plays.
    pub tables: Arc<Tables>,
    pub fallback: Box<dyn Engine>,
}

/// The true score and all turns that keep it, where the tables reach.
pub fn look_up(tables: &Tables, position: Position) -> Option<Analysis> {
    let turns = tables.turns(position).expect("they were checked on opening")?;
    let value = turns.first()?.1;
    let best = turns.iter().take_while(|turn| turn.1 == value).map(|turn| turn.0).collect();
    let size = value.distance().map_or(0, |turns| WIN - i32::from(turns));
    Some(Analysis { score: value.result() as i32 * size, best })
}

impl Engine for Perfect {
    fn new_game(&mut self) {
        self.fallback.new_game();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        match look_up(&self.tables, game.position()) {
            Some(analysis) => Ok(*dice.pick(&analysis.best)),
            None => self.fallback.choose(game, dice),
        }
    }
}
