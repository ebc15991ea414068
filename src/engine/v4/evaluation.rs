//! From the network's two outputs to a score that the search can use.

use std::sync::{Arc, LazyLock};

use fearless_simd::Simd;

use super::inputs::stage;
use super::network::LOGIT;
use super::weights::V4Weights;
use crate::base::cpu::prefetch;
use crate::engine::v3::{Heuristic, LaneWeights, Reliance, V3Weights, features};
use crate::game::{Position, Rules};

/// A certain win scores about this, and a certain draw 0.
pub const SURE_WIN: i32 = 10_000;
/// Beyond so many logits a chance is 0 or 1.
const SATURATED: i32 = 12;
/// The hash of a position is one to one. Its top 16 bits are its place, and the other 48 stand
/// there beside its score, so the cache is never wrong.
const CACHED: usize = 1 << 16;

pub struct LearntEvaluation {
    weights: Arc<V4Weights>,
    guide: LaneWeights,
    chances: &'static [i16],
    cache: Box<[u64]>,
}

impl LearntEvaluation {
    pub fn new(weights: Arc<V4Weights>, rules: &Rules) -> Self {
        // The same exponential on every platform.
        static CHANCES: LazyLock<Vec<i16>> = LazyLock::new(|| {
            let chance = |logit: i32| {
                f64::from(SURE_WIN) / (1.0 + libm::exp(-f64::from(logit) / f64::from(LOGIT)))
            };
            (-SATURATED * LOGIT..=SATURATED * LOGIT)
                .map(|logit| chance(logit).round() as i16)
                .collect()
        });
        Self {
            weights,
            guide: V3Weights::tuned(rules).in_lanes(),
            chances: &CHANCES,
            cache: vec![0; CACHED].into(),
        }
    }

    /// The chances of a win and of a loss for the side to move, out of [`SURE_WIN`], and a small
    /// term for its progress.
    #[inline(never)]
    pub fn win_and_loss<S: Simd>(
        &self,
        simd: S,
        rules: &Rules,
        position: Position,
    ) -> ([i32; 2], i32) {
        simd.vectorize(
            #[inline(always)]
            || self.weigh(simd, &rules.as_classic(), position),
        )
    }

    #[inline(always)]
    fn weigh<S: Simd>(&self, simd: S, rules: &Rules, position: Position) -> ([i32; 2], i32) {
        let features = features(simd, rules, position);
        let network = &self.weights.networks[stage(rules, position)];
        let [wins, holds] = network.logits(simd, position, features);
        let [wins, holds] = [
            wins.clamp(-SATURATED * LOGIT, SATURATED * LOGIT),
            holds.clamp(-SATURATED * LOGIT, SATURATED * LOGIT),
        ];
        let chance = |logit: i32| i32::from(self.chances[(logit + SATURATED * LOGIT) as usize]);
        // Where the result is beyond doubt, v3's opinion and the logits still show the way to the end.
        let guide = self.guide.weigh(simd, rules, position, features).clamp(-2000, 2000);
        ([chance(wins), chance(-holds)], guide / 4 + 20 * (wins + holds) / LOGIT)
    }
}

impl Heuristic for LearntEvaluation {
    const PLAYS_ANY_GAME: bool = false;

    #[inline(always)]
    fn evaluate<S: Simd>(&mut self, simd: S, rules: &Rules, position: Position) -> i32 {
        let (place, hash) = place_and_hash(position);
        if self.cache[place] >> 16 != hash << 16 >> 16 {
            let ([win, loss], progress) = self.win_and_loss(simd, rules, position);
            self.cache[place] = hash << 16 | u64::from((win - loss + progress) as u16);
        }
        (self.cache[place] as i16).into()
    }

    #[inline(always)]
    fn expect<S: Simd>(&self, simd: S, position: Position) {
        prefetch(simd, &self.cache[place_and_hash(position).0]);
    }

    #[inline(always)]
    fn reliance(&self) -> Reliance {
        Reliance {
            quiescence: 1,
            safe_lead: 500,
            safe_lead_a_turn: 1500,
            prunes_up_to: 3,
            orders_from: 2,
            gap_a_turn: 1500,
            nodes_between_looks: 128,
        }
    }
}

#[inline(always)]
fn place_and_hash(Position { mover, opponent }: Position) -> (usize, u64) {
    let own = u64::from(mover.pieces().bits() | mover.hand() << 24);
    let other = u64::from(opponent.pieces().bits() | opponent.hand() << 24);
    let hash = (own << 28 | other).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 48) as usize, hash)
}
