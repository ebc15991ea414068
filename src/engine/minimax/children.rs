//! A node's turns, with the positions after them evaluated side by side in vector lanes.

use fearless_simd::prelude::*;

use super::list::{Changes, List};
use crate::engine::evaluation::{Evaluator, lane};
use crate::game::{MOST_TURNS, PointSet, Position, Rules, Turn};

/// A rank is a score and the turn's index in one number, so that the greatest names the best turn.
const INDEX_BITS: u32 = MOST_TURNS.ilog2();
/// Below every real rank.
const NO_RANK: i32 = i32::MIN;

/// The `score` of a child that may end the game, so that it is always looked at.
pub const MAY_END: i32 = 3 << 19;

/// The turns of one node, to be taken best first.
#[repr(C, align(64))]
pub struct Children {
    /// The points that each turn changes.
    changes: Changes,
    ranks: [i32; MOST_TURNS],
    count: usize,
    /// The rank of the last turn taken.
    taken: i32,
}

/// A turn, and the evaluation after it for the side that plays it.
#[derive(Clone, Copy)]
pub struct Child {
    pub turn: Turn,
    pub score: i32,
}

/// What lies beyond a node's turns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beyond {
    /// More search, so the scores only put the turns in order.
    Search,
    /// The opponent's shots, if it has any.
    Shots,
    Nothing,
}

impl Children {
    pub fn new() -> Self {
        Self { changes: [0; _], ranks: [NO_RANK; MOST_TURNS], count: 0, taken: 0 }
    }

    /// Lists and evaluates the turns of a position that has not ended, or only those that shoot.
    ///
    /// A turn whose evaluation is already its score is settled. This gives the best such score,
    /// or one below all others, and leaves only the turns that are not settled to be taken.
    ///
    /// Inlined into the search, it would have its constants spilled to the stack at every node.
    #[inline(never)]
    pub fn expand<S: Simd>(
        &mut self,
        simd: S,
        rules: &Rules,
        evaluator: &Evaluator,
        position: Position,
        only_shots: bool,
        beyond: Beyond,
    ) -> i32 {
        simd.vectorize(
            #[inline(always)]
            move || {
                let mut list = List { simd, changes: &mut self.changes, count: 0 };
                rules.each_turn(position, only_shots, &mut list);
                (self.count, self.taken) = (list.count, i32::MAX);
                self.rank(simd, rules, evaluator, position, beyond)
            },
        )
    }

    #[inline(always)]
    fn rank<S: Simd>(
        &mut self,
        simd: S,
        rules: &Rules,
        evaluator: &Evaluator,
        position: Position,
        beyond: Beyond,
    ) -> i32 {
        let splat = |value: i32| S::i32s::splat(simd, value);
        let Dangers { threats, threats_after_shot, stuck_below, fatal_shots } =
            Dangers::of(rules, position, beyond);
        let (own, other) = (lane(position.mover.pieces()), lane(position.opponent.pieces()));
        let (empty, lead) = (lane(rules.empty(position)), position.lead());
        let (none, lanes) = (splat(NO_RANK), S::i32s::from_fn(simd, |index| index as i32));

        let mut best = none;
        for block in self.blocks::<S>() {
            let change = S::i32s::from_slice(simd, &self.changes[block.clone()]);
            let (is_quiet, empty) = ((change & other).simd_eq(0), change ^ empty);
            let lead = is_quiet.select(splat(lead), splat(lead + 1));
            let evaluation = evaluator.evaluate(
                (change & !other) ^ own,
                !change & other,
                lead,
                #[inline(always)]
                |bits: S::i32s| bits.count_ones(),
            );
            let is_safe =
                (empty & is_quiet.select(splat(threats), splat(threats_after_shot))).simd_eq(0);
            let may_end = !(change & fatal_shots).simd_eq(0)
                | empty.simd_eq(0)
                | evaluation.other_mobility.simd_lt(stuck_below);

            let mut score = evaluation.score;
            if evaluator.tips_on.is_some() {
                score += S::i32s::from_slice(
                    simd,
                    &self.tips(evaluator, position, block.clone())[..block.len()],
                );
            }
            if beyond == Beyond::Search {
                score = is_safe.select(score, score - evaluator.weights.material);
            }
            let index = lanes + block.start as i32;
            let mut rank = may_end.select(splat(MAY_END), score) << INDEX_BITS | index;
            rank = index.simd_lt(self.count as i32).select(rank, none);
            if beyond != Beyond::Search {
                let is_settled = is_safe & !may_end;
                best = best.max(is_settled.select(rank, none));
                rank = is_settled.select(none, rank);
            }
            rank.store_slice(&mut self.ranks[block]);
        }
        best.reduce_max() >> INDEX_BITS
    }

    #[cold]
    #[inline(never)]
    fn tips(
        &self,
        evaluator: &Evaluator,
        position: Position,
        block: std::ops::Range<usize>,
    ) -> [i32; 16] {
        let (own, other) = (position.mover.pieces(), position.opponent.pieces());
        let mut tips = [0; 16];
        for (tip, change) in
            tips.iter_mut().zip(&self.changes[block.start..block.end.min(self.count)])
        {
            let change = PointSet::from_bits(*change as u32);
            *tip = evaluator.tips(change.without(other) ^ own, other.without(change));
        }
        tips
    }

    /// Takes the turn with the best score of those that are left.
    #[inline(always)]
    pub fn take_best<S: Simd>(&mut self, simd: S, position: Position) -> Option<Child> {
        let none = S::i32s::splat(simd, NO_RANK);
        let mut best = none;
        for block in self.blocks::<S>() {
            let ranks = S::i32s::from_slice(simd, &self.ranks[block]);
            best = best.max(ranks.simd_lt(self.taken).select(ranks, none));
        }
        self.taken = best.reduce_max();
        if self.taken == NO_RANK {
            return None;
        }
        let change = PointSet::from_bits(self.changes[self.taken as usize % MOST_TURNS] as u32);
        Some(Child { turn: position.turn_changing(change), score: self.taken >> INDEX_BITS })
    }

    /// The turns, a vector's worth at a time.
    #[inline(always)]
    fn blocks<S: Simd>(&self) -> impl Iterator<Item = std::ops::Range<usize>> + use<S> {
        let lanes = S::i32s::LEN;
        (0..self.count.min(MOST_TURNS).div_ceil(lanes))
            .map(move |block| block * lanes..(block + 1) * lanes)
    }
}

/// How to spot the children that need a closer look. It may take in too many, never too few.
struct Dangers {
    /// The opponent may shoot if one of these points is empty after a quiet turn, or a shot.
    threats: i32,
    threats_after_shot: i32,
    /// It may be blocked with fewer slides than this.
    stuck_below: i32,
    /// The victims that leave it with two pieces.
    fatal_shots: i32,
}

impl Dangers {
    #[inline(always)]
    fn of(rules: &Rules, position: Position, beyond: Beyond) -> Self {
        let (pieces, strength) = (position.opponent.pieces(), position.opponent.strength());
        let board = &rules.board;
        let is_free = |shots: u32| position.opponent.hand() > 0 || strength - shots <= rules.fly_at;
        let (threats, threats_after_shot) = match beyond {
            Beyond::Nothing => (PointSet::EMPTY, PointSet::EMPTY),
            _ if is_free(0) => (board.mill_points(pieces), board.mill_points(pieces)),
            _ if is_free(1) => (board.mill_points_in_reach(pieces), board.mill_points(pieces)),
            _ => (board.mill_points_in_reach(pieces), board.mill_points_in_reach(pieces)),
        };
        Self {
            threats: lane(threats),
            threats_after_shot: lane(threats_after_shot),
            // A ban can take away one slide.
            stuck_below: if is_free(0) { 0 } else { 1 + i32::from(rules.ban_return) },
            fatal_shots: if strength == 3 { lane(pieces) } else { 0 },
        }
    }
}
