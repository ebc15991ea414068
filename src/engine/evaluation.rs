//! The static evaluation of v1 and v2, for one position or for a vector of them.

use std::ops::{Add, BitAnd, BitOr, Mul, Neg, Not, Shl, Shr, Sub};

use crate::game::{Board, PointSet, Position};

/// No weight may be larger, which keeps every score inside 22 bits.
pub const HEAVIEST: i32 = 10_000;

/// What each feature is worth to the side that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MinimaxWeights {
    pub material: i32,
    pub mill: i32,
    pub two: i32,
    pub mobility: i32,
    pub double_threat: i32,
    pub open_mill: i32,
    pub guard: i32,
}

impl MinimaxWeights {
    pub const DEFAULT: Self = Self {
        material: 100,
        mill: 30,
        two: 10,
        mobility: 2,
        double_threat: 0,
        open_mill: 0,
        guard: 0,
    };
}

impl Neg for MinimaxWeights {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            material: -self.material,
            mill: -self.mill,
            two: -self.two,
            mobility: -self.mobility,
            double_threat: -self.double_threat,
            open_mill: -self.open_mill,
            guard: -self.guard,
        }
    }
}

/// An `i32`, or a vector of them.
pub trait Lanes:
    Copy
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitAnd<i32, Output = Self>
    + BitOr<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<i32, Output = Self>
{
}

impl<T> Lanes for T where
    T: Copy
        + Not<Output = T>
        + BitAnd<Output = T>
        + BitAnd<i32, Output = T>
        + BitOr<Output = T>
        + Shl<u32, Output = T>
        + Shr<u32, Output = T>
        + Add<Output = T>
        + Sub<Output = T>
        + Mul<i32, Output = T>
{
}

/// A set of points as one of the [`Lanes`].
#[inline(always)]
pub fn lane(set: PointSet) -> i32 {
    set.bits() as i32
}

/// A set of points seen line by line: bit `i` of the three words tells whether the set holds the
/// first, middle and last point of line `i`, so one operation looks at all 20 lines at once. The
/// sides of the squares keep the bit of their first corner, and the spokes take the top byte.
#[inline(always)]
fn lines<T: Lanes>(set: T) -> [T; 3] {
    const SPOKES: i32 = 0xff << 24;
    let last_corner = (set >> 2) & 0x15_1515 | (set << 6) & 0x40_4040;
    [set | set << 24, set >> 1 | (set << 16) & SPOKES, last_corner | (set << 8) & SPOKES]
}

/// Weights and a board, resolved for the inner loop.
#[derive(Clone, Copy)]
pub struct Evaluator {
    pub weights: MinimaxWeights,
    /// No evaluation is further from zero than this.
    pub bound: i32,
    /// The board, if any of the tips has a weight.
    pub tips_on: Option<Board>,
    /// The lines that make a mill, and those whose first and whose second half carry moves.
    mill_lines: i32,
    move_lines: [i32; 2],
}

/// A position's evaluation, and a by-product that the search needs.
pub struct Evaluation<T> {
    pub score: T,
    /// How many slides the other side has.
    pub other_mobility: T,
}

impl Evaluator {
    pub fn new(weights: MinimaxWeights, board: &Board) -> Self {
        let [first, middle, last] = lines(lane(board.points));
        let with = |spokes: PointSet| lane(PointSet::CORNERS) | lane(spokes) << 24;
        let moves = with(board.move_spokes) & middle;
        let MinimaxWeights { material, mill, two, mobility, double_threat, open_mill, guard } =
            weights;
        let tips = double_threat.abs() + 12 * (open_mill.abs() + guard.abs());
        let bound = tips + 12 * material.abs() + 20 * (mill.abs() + two.abs() + 2 * mobility.abs());
        Self {
            weights,
            bound,
            tips_on: (tips > 0).then_some(*board),
            mill_lines: with(board.mill_spokes) & first & middle & last,
            move_lines: [moves & first, moves & last],
        }
    }

    /// The evaluation for the side to move.
    #[inline(always)]
    pub fn score(&self, position: Position) -> i32 {
        let [own, other] = [position.mover.pieces(), position.opponent.pieces()];
        self.evaluate(lane(own), lane(other), position.lead(), |bits: i32| bits.count_ones() as i32)
            .score
            + self.tips(own, other)
    }

    /// What the tips add to [`Self::evaluate`]. They are off by default, and so not in its lanes.
    #[inline(always)]
    pub fn tips(&self, own: PointSet, other: PointSet) -> i32 {
        let Some(board) = &self.tips_on else { return 0 };
        let empty = board.points.without(own | other);
        let worth = |own: PointSet, other: PointSet| {
            let can_open =
                board.in_mills(own) & board.neighbours(empty).without(board.neighbours(other));
            self.weights.double_threat * i32::from((board.mill_points(own) & empty).len() > 1)
                + self.weights.open_mill * can_open.len() as i32
                + self.weights.guard * (board.mill_points(other) & own).len() as i32
        };
        worth(own, other) - worth(other, own)
    }

    /// The evaluation for the side with the pieces `own`, which has `lead` pieces more than the
    /// other, hands included. `count` counts the bits of each lane.
    #[inline(always)]
    pub fn evaluate<T: Lanes>(
        &self,
        own: T,
        other: T,
        lead: T,
        count: impl Fn(T) -> T + Copy,
    ) -> Evaluation<T> {
        let (own, other) = (lines(own), lines(other));
        let empty = [!(own[0] | other[0]), !(own[1] | other[1]), !(own[2] | other[2])];
        let ([mills, twos, mobility], [other_mills, other_twos, other_mobility]) =
            (self.features(own, empty, count), self.features(other, empty, count));
        let score = lead * self.weights.material
            + (mills - other_mills) * self.weights.mill
            + (twos - other_twos) * self.weights.two
            + (mobility - other_mobility) * self.weights.mobility;
        Evaluation { score, other_mobility }
    }

    /// One side's closed mills, its lines of two with an empty third point, and its slides.
    #[inline(always)]
    fn features<T: Lanes>(
        &self,
        [a, b, c]: [T; 3],
        [x, y, z]: [T; 3],
        count: impl Fn(T) -> T,
    ) -> [T; 3] {
        let (first_half, second_half) = (a & y | x & b, b & z | y & c);
        [
            count(a & b & c & self.mill_lines),
            count((first_half & c | a & b & z) & self.mill_lines),
            count(first_half & self.move_lines[0]) + count(second_half & self.move_lines[1]),
        ]
    }
}
