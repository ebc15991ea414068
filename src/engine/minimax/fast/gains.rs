//! What a piece adds to the evaluation on each point, for all points at once.
//!
//! A turn changes only the lines through its own points. So the gain of every placement, slide or
//! shot comes from a few shuffles of one vector, which has a lane for each point.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, mask16x32};

use super::evaluator::Evaluator;
use crate::engine::minimax::spec::MinimaxWeights;
use crate::game::{PointSet, Squares};

/// A number for each point. Each square is one block of eight lanes, and the fourth is unused.
pub type Lanes<S> = i16x32<S>;

/// What stands on a point, as numbers whose sum tells any two points apart.
const OWN: usize = 3;
const OTHER: usize = 1;

/// The weights of an evaluation, as vectors.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct GainVectors {
    /// By what the rest of a line holds: what a piece adds to that line.
    line: [i16; 32],
    /// By what two neighbours hold: the slides that a piece loses to them, and they to it.
    crowding: [i16; 32],
    /// By point: the slides of a piece that stands alone.
    room: [i16; 32],
    /// By point: all ones if it has that line.
    second_side: [i16; 32],
    mill_spoke: [i16; 32],
    move_spoke: [i16; 32],
    /// The crowding that a sliding piece does not suffer from itself.
    vacated: [i16; 32],
    /// The weights are too heavy for the lanes, so the gains serve only to put turns in order.
    pub are_rough: bool,
}

/// What a piece is worth on each point, and the part of that which comes from each of its lines.
pub struct Worth<S: Simd> {
    pub total: Lanes<S>,
    side_ahead: Lanes<S>,
    side_behind: Lanes<S>,
    spoke: Lanes<S>,
}

impl GainVectors {
    pub fn new(evaluator: &Evaluator, board: &Squares) -> Self {
        let MinimaxWeights { mill, two, mobility, .. } = evaluator.weights;
        let largest = 6 * (mill.abs() + two.abs() + 2 * mobility.abs()) + evaluator.tips_bound;
        let are_rough = largest > i32::from(i16::MAX / 2);
        let scaled = |gain: i32| (if are_rough { gain / 32 } else { gain }) as i16;
        let by_sum =
            |gain: &dyn Fn(usize) -> i32| std::array::from_fn(|lane| scaled(gain(lane % 8)));
        let point = |lane: usize| PointSet::from_bits(1 << lane) & board.points;
        let mask =
            |set: PointSet| std::array::from_fn(|lane| -i16::from(set.intersects(point(lane))));
        Self {
            line: by_sum(&|sum| match sum {
                _ if sum == 2 * OWN => mill - two,
                _ if sum == OWN || sum == 2 * OTHER => two,
                _ => 0,
            }),
            crowding: by_sum(&|sum| -2 * mobility * (sum / OWN) as i32),
            room: std::array::from_fn(|lane| {
                scaled(mobility * board.neighbours(point(lane)).len() as i32)
            }),
            second_side: mask(PointSet::CORNERS),
            mill_spoke: mask(if board.points == PointSet::SQUARES {
                board.mill_spokes
            } else {
                PointSet::EMPTY
            }),
            move_spoke: mask(board.move_spokes),
            vacated: [scaled(2 * mobility); 32],
            are_rough,
        }
    }

    /// What it is worth to the side with `own` to have a piece on a point rather than none there.
    #[inline(always)]
    pub fn worth<S: Simd>(&self, simd: S, own: PointSet, other: PointSet) -> Worth<S> {
        let load = |table| Lanes::load_array_ref(simd, table);

        let (own_code, other_code) = (code(simd, OWN), code(simd, OTHER));
        let empty_code = code(simd, 0);
        let held = where_in(
            simd,
            own.bits(),
            own_code,
            where_in(simd, other.bits(), other_code, empty_code),
        );
        let look_up =
            |table, sums: Lanes<S>| load(table).swizzle_dyn_within_blocks(sums.to_bytes());

        let (next, last) = (around(held, NEXT), around(held, [7, 0, 1, 2, 3, 4, 5, 6]));
        let side_ahead = look_up(&self.line, next + around(held, [2, 0, 4, 2, 6, 4, 0, 6]));
        let side_behind = look_up(&self.line, last + around(held, [6, 2, 0, 4, 2, 6, 4, 0]));
        let across = held.slide::<8>(empty_code) + empty_code.slide::<24>(held);
        let rest_of_spoke = across + held.slide::<16>(held) - empty_code;
        let spoke = look_up(&self.line, rest_of_spoke) & load(&self.mill_spoke);
        let slides = load(&self.room)
            + look_up(&self.crowding, next + last)
            + (look_up(&self.crowding, across) & load(&self.move_spoke));
        let total = side_ahead + (side_behind & load(&self.second_side)) + spoke + slides;
        Worth { total, side_ahead, side_behind, spoke }
    }

    /// The gain of the slide along each edge of the squares and of the spokes, by the point where
    /// the edge starts. The line that the piece stays on counts for neither end.
    #[inline(always)]
    pub fn slides<S: Simd>(&self, simd: S, worth: &Worth<S>, own: PointSet) -> [Lanes<S>; 2] {
        let vacated = Lanes::load_array_ref(simd, &self.vacated);
        let either_way = |onward| where_in(simd, own.bits(), vacated + onward, vacated - onward);
        let off_spoke = worth.total - worth.spoke;
        [
            either_way(
                around(worth.total - worth.side_behind, NEXT) - (worth.total - worth.side_ahead),
            ),
            either_way(off_spoke.slide::<8>(off_spoke) - off_spoke),
        ]
    }
}

/// Shuffles go by bytes, so the sum of two codes has the numbers of the two bytes of an entry.
#[inline(always)]
fn code<S: Simd>(simd: S, held: usize) -> Lanes<S> {
    Lanes::splat(simd, 0x202 * held as i16 + 0x80)
}

const NEXT: [u8; 8] = [1, 2, 3, 4, 5, 6, 7, 0];

/// Gives each point the lane of another place on its own square.
#[inline(always)]
fn around<S: Simd>(lanes: Lanes<S>, places: [u8; 8]) -> Lanes<S> {
    let bytes = Lanes::from_fn(
        lanes.simd,
        #[inline(always)]
        |lane| 0x202 * i16::from(places[lane % 8]) + 0x100,
    );
    lanes.swizzle_dyn_within_blocks(bytes.to_bytes())
}

/// `inside` for the lanes whose bits are set, and `outside` for the others.
#[inline(always)]
pub fn where_in<S: Simd>(simd: S, bits: u32, inside: Lanes<S>, outside: Lanes<S>) -> Lanes<S> {
    mask16x32::from_bitmask(simd, bits.into()).select(inside, outside)
}

/// The greatest of the chosen lanes.
#[inline(always)]
pub fn greatest<S: Simd>(lanes: Lanes<S>, chosen: u32) -> i16 {
    where_in(lanes.simd, chosen, lanes, Lanes::splat(lanes.simd, i16::MIN)).reduce_max()
}

/// A bit for each lane that holds this value.
#[inline(always)]
pub fn holding<S: Simd>(lanes: Lanes<S>, value: i16) -> u32 {
    bits_of(lanes.simd, lanes.simd_eq(value))
}

/// A bit for each lane that holds more than this value.
#[inline(always)]
pub fn above<S: Simd>(lanes: Lanes<S>, value: i32) -> u32 {
    bits_of(lanes.simd, lanes.simd_gt(value.clamp(i16::MIN.into(), i16::MAX.into()) as i16))
}

#[inline(always)]
fn bits_of<S: Simd>(simd: S, mask: mask16x32<S>) -> u32 {
    if S::i16s::LEN == 32 {
        return mask.to_bitmask() as u32;
    }
    // For the whole, AVX2 would take an instruction that is very slow on AMD's older processors.
    let (low, high) = simd.split_mask16x32(mask);
    (low.to_bitmask() | high.to_bitmask() << 16) as u32
}
