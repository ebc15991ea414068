//! A position, as a page is told of it. Pairs have dark's first.

use serde::Serialize;

use crate::game::{Game, Point, Position, Side, Turn};

#[derive(Serialize)]
pub struct BoardView {
    pieces: [Vec<&'static str>; 2],
    hands: [u32; 2],
    pub mover: usize,
    last: Option<String>,
    /// The last turn that was no pass, and the side that played it.
    last_move: Option<(String, usize)>,
    flying: [bool; 2],
}

impl BoardView {
    pub fn of(game: &Game) -> Self {
        let (position, sides): (Position, _) = (game.position(), [Side::First, Side::Second]);
        let (mover, turns) = (position.side_to_move() as usize, game.turns().iter().rev());
        let last_move = (1..).zip(turns).find(|(_, turn)| **turn != Turn::PASS);
        Self {
            pieces: sides.map(|side| position.pieces(side).map(Point::name).collect()),
            hands: sides.map(|side| position.hand(side)),
            mover,
            last: game.turns().last().map(Turn::to_string),
            last_move: last_move.map(|(ago, turn)| (turn.to_string(), (mover + ago) % 2)),
            flying: sides.map(|side| game.rules().flies(position.army(side))),
        }
    }
}
