//! The tips for a whole batch. They depend on more than a turn's own lines, so each lane gets a whole board.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x16};

use super::batch::LaneTurns;
use super::evaluator::Evaluator;
use super::gains::Lanes;
use crate::engine::minimax::spec::MinimaxWeights;
use crate::game::Position;

impl Evaluator {
    /// What they add after each turn of a batch, for the side that plays it.
    #[inline(never)]
    pub fn tips_after<S: Simd>(&self, simd: S, position: Position, turns: LaneTurns) -> Lanes<S> {
        simd.vectorize(
            #[inline(always)]
            move || {
                let (own, other) =
                    (position.mover.pieces().bits(), position.opponent.pieces().bits());
                let mut halves = [i32x16::splat(simd, 0); 2];
                for (half, tips) in halves.iter_mut().enumerate() {
                    let points: u32x16<S> = turns.starting_at(simd, 16 * half);
                    let [own, other] = self.tip_points(points & !other ^ own, !points & other);
                    *tips = self.worth_in_lanes(own) - self.worth_in_lanes(other);
                }
                simd.saturating_narrow_i32x16(halves[0], halves[1])
            },
        )
    }

    #[inline(always)]
    fn worth_in_lanes<S: Simd>(&self, [threats, can_open, guards]: [u32x16<S>; 3]) -> i32x16<S> {
        let MinimaxWeights { double_threat, open_mill, guard, .. } = self.weights;
        let is_double = (threats & (threats - 1)).min(1);
        is_double.bitcast::<i32x16<S>>() * double_threat
            + can_open.count_ones().bitcast::<i32x16<S>>() * open_mill
            + guards.count_ones().bitcast::<i32x16<S>>() * guard
    }
}
