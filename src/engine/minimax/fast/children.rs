//! The turns of a node above the horizon, to be taken most promising first.

use std::hint::{cold_path, select_unpredictable};
use std::ops::ControlFlow;

use fearless_simd::prelude::*;

use super::batch::{LaneTurns, TurnBatch};
use super::gains::{Lanes, greatest, holding, where_in};
use super::horizon::Horizon;
use super::refutation::Refutation;
use crate::engine::minimax::node::Node;
use crate::game::{PointSet, Position};

#[derive(Default)]
pub struct Children {
    batches: Vec<RankedBatch>,
    /// It is tried first, which may spare listing the others.
    guess: PointSet,
    is_started: bool,
    is_listed: bool,
    /// The reply that they were last pruned by.
    last_reply: PointSet,
    /// The turn that last cut a node of this ply short.
    pub refuter: PointSet,
}

#[derive(Clone, Copy)]
pub struct Child {
    /// The points that its turn changes.
    pub turn: PointSet,
    pub may_end: bool,
}

/// What is left of a batch. The rank of a turn is `base` and its own lane.
#[repr(C, align(64))]
struct RankedBatch {
    ranks: [i16; 32],
    lane_turns: LaneTurns,
    base: i32,
    left: u32,
    doubtful: u32,
    /// The greatest of the lanes that are left.
    top: i16,
}

impl Children {
    /// Starts on a new node.
    #[inline(always)]
    pub fn begin(&mut self, guess: PointSet) {
        (self.guess, self.last_reply) = (guess, PointSet::EMPTY);
        (self.is_started, self.is_listed) = (false, false);
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S, horizon: &Horizon, node: Node) -> Option<Child> {
        if !self.is_listed {
            let is_first = !std::mem::replace(&mut self.is_started, true);
            if horizon.rules.as_classic().must_pass(node.position) {
                cold_path();
                return is_first.then_some(Child { turn: PointSet::EMPTY, may_end: true });
            }
            if is_first && !self.guess.is_empty() {
                return Some(Child { turn: self.guess, may_end: true });
            }
            self.list(simd, horizon, node.position, node.ply + node.depth);
        }
        loop {
            let child = self.take_best(simd)?;
            if child.turn != self.guess {
                return Some(child);
            }
        }
    }

    /// At depth 2, drops the turns that the reply to a child holds to `alpha`, and tells whether there were any.
    #[inline(always)]
    pub fn prune<S: Simd>(
        &mut self,
        simd: S,
        horizon: &Horizon,
        node: Node,
        child: Child,
        reply: PointSet,
        alpha: i32,
    ) -> bool {
        // What the first sieve leaves mostly threatens a mill, and only a shot answers many such turns.
        let is_promising = reply != self.last_reply
            && !reply.intersects(child.turn)
            && (self.last_reply.is_empty() || reply.intersects(node.position.mover.pieces()));
        if node.depth != 2 || !is_promising || !horizon.evaluation[0].can_prune {
            return false;
        }
        if !self.is_listed {
            self.list(simd, horizon, node.position, node.ply + node.depth);
        }
        self.last_reply = reply;
        let reply = node.position.after_changing(child.turn).turn_changing(reply);
        let Some(refutation) = Refutation::new(horizon, node, reply, alpha) else { return false };
        self.drop_refuted(simd, &refutation)
    }

    /// Ranks each turn as the leaves below it would evaluate it, less a piece if it lets the opponent shoot first.
    #[inline(never)]
    fn list<S: Simd>(&mut self, simd: S, horizon: &Horizon, position: Position, leaf_ply: u32) {
        simd.vectorize(
            #[inline(always)]
            move || {
                let generator = horizon.generator(simd, position, leaf_ply);
                let piece = generator.evaluation.evaluator.weights.material as i16;
                self.batches.clear();
                self.is_listed = true;
                let _ = generator.mills(
                    #[inline(always)]
                    |batch| self.add(simd, batch, piece),
                );
                let _ = generator.quiet(
                    #[inline(always)]
                    |batch| self.add(simd, batch, piece),
                );
            },
        )
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, batch: TurnBatch<S>, piece: i16) -> ControlFlow<()> {
        let TurnBatch { lane_turns, base, gains, turns: left, safe, doubtful } = batch;
        if left != 0 {
            let mut ranks = where_in(simd, safe, gains, gains - piece);
            if doubtful & left != 0 {
                ranks = where_in(simd, doubtful, gains + i16::MAX / 2, ranks);
            }
            let top = greatest(ranks, left);
            self.batches.push(RankedBatch {
                ranks: ranks.to_array(),
                lane_turns,
                base,
                left,
                doubtful,
                top,
            });
        }
        ControlFlow::Continue(())
    }

    #[inline(never)]
    fn drop_refuted<S: Simd>(&mut self, simd: S, refutation: &Refutation) -> bool {
        simd.vectorize(
            #[inline(always)]
            move || {
                let mut is_any_dropped = false;
                for batch in &mut self.batches {
                    let refuted = refutation.refuted(simd, batch.lane_turns, batch.left);
                    if refuted != 0 {
                        (batch.left, is_any_dropped) = (batch.left ^ refuted, true);
                        batch.top = greatest(Lanes::load_array_ref(simd, &batch.ranks), batch.left);
                    }
                }
                is_any_dropped
            },
        )
    }

    #[inline(always)]
    fn take_best<S: Simd>(&mut self, simd: S) -> Option<Child> {
        let (mut index, mut highest) = (usize::MAX, i32::MIN);
        for (candidate, batch) in self.batches.iter().enumerate() {
            let rank =
                select_unpredictable(batch.left == 0, i32::MIN, batch.base + i32::from(batch.top));
            (index, highest) =
                select_unpredictable(rank > highest, (candidate, rank), (index, highest));
        }
        let batch = self.batches.get_mut(index)?;
        let ranks = Lanes::load_array_ref(simd, &batch.ranks);
        let lanes = holding(ranks, batch.top) & batch.left;
        let lane = lanes & lanes.wrapping_neg();
        batch.left ^= lane;
        batch.top = greatest(ranks, batch.left);
        Some(Child { turn: batch.lane_turns.first_of(lane), may_end: batch.doubtful & lane != 0 })
    }
}
