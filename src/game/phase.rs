//! The phases of a game.

use super::position::Position;
use super::rules::Rules;
use crate::base::input::{named, serde_by_name};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum GamePhase {
    /// The side to move has pieces in hand.
    #[default]
    Placing,
    Sliding,
    /// Either side flies.
    Flying,
}
named!(GamePhase, "phase": "placing" => Placing, "sliding" => Sliding, "flying" => Flying);
serde_by_name!(GamePhase);

impl Rules {
    pub fn phase(&self, position: Position) -> GamePhase {
        if position.mover.hand() > 0 {
            GamePhase::Placing
        } else if self.flies(position.mover) || self.flies(position.opponent) {
            GamePhase::Flying
        } else {
            GamePhase::Sliding
        }
    }
}
