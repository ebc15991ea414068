//! The static evaluation of v0, v1 and v2.

use crate::engine::minimax::spec::MinimaxWeights;
use crate::game::squares::Bits;
use crate::game::{PointSet, Position, Squares};

/// Multiplies a word into both halves of a longer one.
const BOTH: u64 = 1 << 32 | 1;

/// Two sets of points, one in each half, seen line by line: bit `i` of the three words tells
/// whether a set holds the first, middle and last point of line `i`. So one operation looks at all
/// 20 lines for both sides. The sides of the squares keep the bit of their first corner, and the
/// spokes take the top byte.
#[inline(always)]
fn lines(sets: u64) -> [u64; 3] {
    const SPOKES: u64 = (0xff << 24) * BOTH;
    let last_corner = (sets >> 2) & (0x15_1515 * BOTH) | (sets << 6) & (0x40_4040 * BOTH);
    let middle = (sets >> 1) & !SPOKES;
    [
        sets | (sets << 24) & SPOKES,
        middle | (sets << 16) & SPOKES,
        last_corner | (sets << 8) & SPOKES,
    ]
}

/// How many more bits the low half has than the high one.
#[inline(always)]
fn excess(halves: u64) -> i32 {
    (halves ^ u64::MAX << 32).count_ones() as i32 - 32
}

/// Weights and a board, resolved for the inner loop.
#[derive(Clone, Copy)]
pub struct Evaluator {
    pub weights: MinimaxWeights,
    /// No evaluation is further from zero than this, and no sum of the tips further than that.
    pub bound: i32,
    pub tips_bound: i32,
    board: Squares,
    /// The lines that make a mill, and those whose first and whose second half carry moves.
    mill_lines: u64,
    move_lines: [u64; 2],
}

impl Evaluator {
    pub fn new(weights: MinimaxWeights, board: &Squares) -> Self {
        let [first, middle, last] = lines(u64::from(board.points.bits()) * BOTH);
        let with =
            |spokes: PointSet| u64::from(PointSet::CORNERS.bits() | spokes.bits() << 24) * BOTH;
        let moves = with(board.move_spokes) & middle;
        let MinimaxWeights { material, mill, two, mobility, double_threat, open_mill, guard } =
            weights;
        let tips_bound = double_threat.abs() + 12 * (open_mill.abs() + guard.abs());
        let lines_bound = 20 * (mill.abs() + two.abs() + 2 * mobility.abs());
        Self {
            weights,
            bound: tips_bound + 12 * material.abs() + lines_bound,
            tips_bound,
            board: *board,
            mill_lines: with(board.mill_spokes) & first & middle & last,
            move_lines: [moves & first, moves & last],
        }
    }

    /// The evaluation for the side to move.
    #[inline(always)]
    pub fn score(&self, position: Position) -> i32 {
        let [own, other] = [position.mover.pieces(), position.opponent.pieces()];
        let tips = if self.tips_bound > 0 { self.tips(own, other) } else { 0 };
        self.without_tips(own, other, position.lead()) + tips
    }

    /// The evaluation for the side with the pieces `own`, which has `lead` pieces more than the
    /// other, hands included.
    #[inline(always)]
    pub fn without_tips(&self, own: PointSet, other: PointSet, lead: i32) -> i32 {
        let [a, b, c] = lines(u64::from(own.bits()) | u64::from(other.bits()) << 32);
        let unopposed = self.mill_lines & !(a | b | c).rotate_left(32);
        let (mills, two_or_more) = (a & b & c & unopposed, (a & b | (a | b) & c) & unopposed);
        // An edge between two enemies counts as a slide for both, and so for neither.
        let slides = excess((a ^ b) & self.move_lines[0]) + excess((b ^ c) & self.move_lines[1]);
        lead * self.weights.material
            + excess(mills) * self.weights.mill
            + excess(two_or_more ^ mills) * self.weights.two
            + slides * self.weights.mobility
    }

    /// What the tips add. They are off by default.
    #[inline(always)]
    fn tips(&self, own: PointSet, other: PointSet) -> i32 {
        let MinimaxWeights { double_threat, open_mill, guard, .. } = self.weights;
        let worth = |[threats, can_open, guards]: [u32; 3]| {
            double_threat * i32::from(threats.count_ones() > 1)
                + open_mill * can_open.count_ones() as i32
                + guard * guards.count_ones() as i32
        };
        let [own, other] = self.tip_points(own.bits(), other.bits());
        worth(own) - worth(other)
    }

    /// For each side: where it threatens a mill, its pieces that can open one in safety, and its guards.
    #[inline(always)]
    pub fn tip_points<T: Bits>(&self, own: T, other: T) -> [[T; 3]; 2] {
        let empty = (own | other) ^ self.board.points.bits();
        let can_move = self.board.surroundings(empty).neighbours();
        let (near_own, near_other) = (self.board.surroundings(own), self.board.surroundings(other));
        let (own_mills, other_mills) = (near_own.mill_points(), near_other.mill_points());
        let (own_open, other_open) = (own_mills & own & can_move, other_mills & other & can_move);
        [
            [own_mills & empty, own_open & !near_other.neighbours(), other_mills & own],
            [other_mills & empty, other_open & !near_own.neighbours(), own_mills & other],
        ]
    }
}
