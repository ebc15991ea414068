//! A position together with the count of the three-piece limit, on which its value depends.

use crate::game::{Game, Position, Rules, Turn};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Standing {
    pub position: Position,
    /// So many more turns with no shot draw the game.
    pub turns_left: usize,
}

impl Standing {
    /// What is left where no limit applies.
    pub const UNLIMITED: usize = usize::MAX;

    /// With the count at 0.
    pub fn fresh(rules: &Rules, position: Position) -> Self {
        Self { position, turns_left: rules.three_piece_limit_at(position) }
    }

    pub fn of(game: &Game) -> Self {
        Self::fresh(game.rules(), game.position()).counting(game.recent().len())
    }

    pub fn after(self, rules: &Rules, turn: Turn) -> Self {
        let position = rules.after(self.position, turn);
        if turn.is_quiet() {
            Self { position, ..self }.counting(1)
        } else {
            Self::fresh(rules, position)
        }
    }

    fn counting(self, turns: usize) -> Self {
        match self.turns_left {
            Self::UNLIMITED => self,
            left => Self { turns_left: left.saturating_sub(turns), ..self },
        }
    }
}
