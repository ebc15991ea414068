//! Why a turn is illegal, in words.

use super::point_set::PointSet;
use super::position::Position;
use super::rules::{Blocked, Rules};
use super::turn::Turn;

impl Rules {
    /// The rule that an illegal turn breaks. `side` is what the side to move is called.
    pub fn objection(&self, position: Position, turn: Turn, side: &str) -> String {
        let (mover, to) = (position.mover, turn.to());

        match (turn.from(), turn.shot()) {
            _ if turn == Turn::PASS && self.blocked == Blocked::Passes => {
                format!("{side} has a turn to play, and so may not pass")
            }
            _ if turn == Turn::PASS => {
                "only a side that cannot move passes, and only under blocked=passes".into()
            }
            _ if self.sits_out(position) => {
                format!("{side} must pass, as the other side plays again")
            }
            _ if self.must_pass(position) => format!("{side} cannot move, and must pass"),
            _ if !self.board.points.contains(to) => format!("this board has no point {to}"),
            (None, _) if mover.hand() == 0 => {
                format!("{side} has no piece left to place, and must move one, as in a1-a4")
            }
            (Some(_), _) if !self.slides(mover) => {
                format!("{side} must place all pieces before moving one")
            }
            (Some(from), _) if !mover.pieces().contains(from) => {
                format!("{side} has no piece on {from}")
            }
            _ if position.occupied().contains(to) => format!("{to} is occupied"),
            (Some(from), _)
                if !self.flies(mover)
                    && !self.board.neighbours(PointSet::of(from)).contains(to) =>
            {
                format!("{to} is not next to {from} along a line, and {side} may not fly")
            }
            _ if self.is_banned(position, turn) => {
                "a piece that went from one mill into another may not go straight back".into()
            }
            (_, None) => "it makes a mill, so it must shoot a piece".into(),
            _ if !self.makes_mill(position, turn) => "only a move that makes a mill shoots".into(),
            (None, _) if !self.placing_shoots() => "a mill shoots nothing while placing".into(),
            (_, Some(victim)) if !position.opponent.pieces().contains(victim) => {
                format!("there is no enemy piece on {victim}")
            }
            (_, Some(victim)) => format!("{victim} is in a mill, which protects it"),
        }
    }
}
