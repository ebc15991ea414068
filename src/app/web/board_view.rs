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
    /// The turns that the same side played right before that one, the latest first.
    earlier_moves: Vec<String>,
    /// Its mill has earned that side another turn, which is written as the other's pass.
    is_extra_turn: bool,
    flying: [bool; 2],
}

impl BoardView {
    pub fn of(game: &Game) -> Self {
        let (position, sides): (Position, _) = (game.position(), [Side::First, Side::Second]);
        let (mover, turns) = (position.side_to_move() as usize, game.turns());
        let moves = (1..).zip(turns.iter().rev()).filter(|(_, turn)| **turn != Turn::PASS);
        let mut moves = moves.map(|(ago, turn)| (turn.to_string(), (mover + ago) % 2));
        let last_move = moves.next();
        let last_side = last_move.as_ref().map(|&(_, side)| side);
        let streak = moves.take_while(|&(_, side)| Some(side) == last_side);
        let is_extra_turn = turns.last() == Some(&Turn::PASS)
            && game.recent().last().is_some_and(|before| before.mover.misses_turn());
        Self {
            pieces: sides.map(|side| position.pieces(side).map(Point::name).collect()),
            hands: sides.map(|side| position.hand(side)),
            mover,
            last: turns.last().map(Turn::to_string),
            last_move,
            earlier_moves: streak.map(|(turn, _)| turn).collect(),
            is_extra_turn,
            flying: sides.map(|side| game.rules().flies(position.army(side))),
        }
    }
}
