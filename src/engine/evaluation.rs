//! The static evaluation of v1 and v2.

use crate::game::board::{Board, Lines};

/// No weight may be larger, which keeps every score well inside 22 bits.
pub const HEAVIEST: i32 = 10_000;

/// What each feature is worth to the side that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Weights {
    pub material: i32,
    pub mill: i32,
    pub two: i32,
    pub mobility: i32,
}

/// A position's evaluation, and a by-product that the search needs.
pub struct Evaluation {
    pub score: i32,
    /// How many slides the second of the two sides has.
    pub other_mobility: u32,
}

impl Weights {
    pub const DEFAULT: Self = Self { material: 100, mill: 30, two: 10, mobility: 2 };

    /// The evaluation for the side with the pieces `own`, which has `more_in_hand` pieces more in
    /// hand than the other. It has no branches, so that a loop over it runs in vector lanes.
    #[inline(always)]
    pub fn evaluate(&self, board: &Board, own: u32, other: u32, more_in_hand: i32) -> Evaluation {
        let lead = |own: u32, other: u32| (own as i32).wrapping_sub(other as i32);
        let material = lead(own.count_ones(), other.count_ones()) + more_in_hand;
        let (own, other) = (Lines::of(own), Lines::of(other));
        let empty = Lines::of(board.points).without(own, other);
        let other_mobility = other.mobility(empty, board);
        let score = self.material * material
            + self.mill * lead(own.mills(board), other.mills(board))
            + self.two * lead(own.twos(empty, board), other.twos(empty, board))
            + self.mobility * lead(own.mobility(empty, board), other_mobility);
        Evaluation { score, other_mobility }
    }

    /// No evaluation is further from zero than this.
    pub fn bound(&self) -> i32 {
        12 * self.material.abs() + 20 * (self.mill.abs() + self.two.abs() + 2 * self.mobility.abs())
    }
}
