//! What a picture of a game shows.

use crate::base::input::Named;
use crate::game::{Board, Game, Point, PointSet, Position, Side, Turn};

pub struct Scene {
    pub(super) board: Board,
    pub(super) position: Position,
    pub(super) last: Option<Turn>,
    pub(super) better: Option<Turn>,
}

impl Scene {
    pub fn of(game: &Game) -> Self {
        let last = game.turns().last().copied().filter(|&turn| turn != Turn::PASS);
        Self { board: game.rules().board, position: game.position(), last, better: None }
    }

    /// With the mistake marked that is about to be played, and a better turn.
    pub fn before(game: &Game, mistake: Turn, better: Turn) -> Self {
        let [last, better] =
            [mistake, better].map(|turn| Some(turn).filter(|&it| it != Turn::PASS));
        Self { last, better, ..Self::of(game) }
    }

    /// A side, with the shade of its pieces.
    pub fn name_of(side: Side) -> String {
        format!("{} ({})", side.name(), if side == Side::First { "dark" } else { "light" })
    }

    pub(super) fn owner(&self, point: Point) -> Option<Side> {
        Side::all().find(|&side| self.position.army(side).pieces().contains(point))
    }

    /// The closed mills.
    pub(super) fn mills(&self) -> Vec<PointSet> {
        let is_closed = |line: &PointSet| {
            Side::all().any(|side| line.is_subset(self.position.army(side).pieces()))
        };
        self.board.mill_lines().filter(is_closed).collect()
    }
}

/// How many of the seven rows and columns a board leaves unused on each side.
pub fn margin(board: &Board) -> usize {
    usize::from(board.points.len() < 24)
}
