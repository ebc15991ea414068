//! The symmetries of a board: four rotations, a mirror, and turning its squares inside out.

use super::board::Board;
use super::point_set::PointSet;
use super::position::Position;
use super::turn::Turn;

/// One way to lay a board onto itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    quarter_turns: u32,
    mirrored: bool,
    inside_out: bool,
    two_squares: bool,
}

impl Symmetry {
    /// Those of a board that has only its squares. Any other has the first half.
    pub const COUNT: u32 = 16;

    /// Number 0 changes nothing. Seeded openings depend on this numbering.
    #[inline(always)]
    pub fn new(board: &Board, number: u32) -> Self {
        Self {
            quarter_turns: number & 3,
            mirrored: number & 4 != 0,
            inside_out: number & 8 != 0,
            two_squares: board.squares.points != PointSet::SQUARES,
        }
    }

    #[inline(always)]
    pub fn all(board: &Board) -> impl Iterator<Item = Self> {
        (0..Self::COUNT >> u32::from(board.additions.is_some()))
            .map(|number| Self::new(board, number))
    }

    /// The symmetry that undoes this one.
    pub fn inverse(self) -> Self {
        match self.mirrored {
            true => self,
            false => Self { quarter_turns: (4 - self.quarter_turns) % 4, ..self },
        }
    }

    /// The image of a set of points.
    #[inline(always)]
    pub fn points(self, set: PointSet) -> PointSet {
        let [outer, middle, inner, centre] = set.bits().to_le_bytes();
        let [outer, middle, inner] = [self.square(outer), self.square(middle), self.square(inner)];
        let squares = match (self.inside_out, self.two_squares) {
            (false, _) => [outer, middle, inner, centre],
            (true, false) => [inner, middle, outer, centre],
            (true, true) => [outer, inner, middle, centre],
        };
        PointSet::from_bits(u32::from_le_bytes(squares))
    }

    #[inline(always)]
    fn square(self, square: u8) -> u8 {
        let square = if self.mirrored { square.reverse_bits().rotate_left(1) } else { square };
        square.rotate_left(2 * self.quarter_turns)
    }

    pub fn turn(self, turn: Turn) -> Turn {
        turn.map(|point| self.points(PointSet::of(point)).first())
    }

    #[inline(always)]
    pub fn position(self, position: Position) -> Position {
        Position {
            mover: position.mover.map(|set| self.points(set)),
            opponent: position.opponent.map(|set| self.points(set)),
        }
    }

    /// The one position that stands for all the images of `position`, and the way to it.
    pub fn canonical(board: &Board, position: Position) -> (Position, Self) {
        let (mut least, mut way) = (position, Self::new(board, 0));
        for symmetry in Self::all(board) {
            // The mover's pieces alone rule most images out.
            let mover = position.mover.map(|set| symmetry.points(set));
            if mover <= least.mover {
                let image = symmetry.position(position);
                if (image.mover, image.opponent) < (least.mover, least.opponent) {
                    (least, way) = (image, symmetry);
                }
            }
        }
        (least, way)
    }
}
