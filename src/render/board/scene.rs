//! What a picture of a game shows.

use crate::base::input::Named;
use crate::game::{Board, Game, Point, PointSet, Position, Side, Turn};

pub struct Scene {
    pub(super) board: Board,
    pub(super) position: Position,
    pub(super) last: Option<Turn>,
}

impl Scene {
    pub fn of(game: &Game) -> Self {
        Self {
            board: game.rules().board,
            position: game.position(),
            last: game.turns().last().copied().filter(|&turn| turn != Turn::PASS),
        }
    }

    /// With the turn marked that is about to be played.
    pub fn before(game: &Game, turn: Turn) -> Self {
        Self { last: Some(turn).filter(|&turn| turn != Turn::PASS), ..Self::of(game) }
    }

    pub(super) fn owner(&self, point: Point) -> Option<Side> {
        Side::all().find(|&side| self.position.army(side).pieces().contains(point))
    }

    /// The closed mills.
    pub(super) fn mills(&self) -> Vec<PointSet> {
        let is_closed = |line: &PointSet| {
            Side::all().any(|side| line.is_subset(self.position.army(side).pieces()))
        };
        self.board.mill_lines().into_iter().filter(is_closed).collect()
    }
}

/// How many of the seven rows and columns a board leaves unused on each side.
pub fn margin(board: &Board) -> usize {
    usize::from(board.points.len() < 24)
}
