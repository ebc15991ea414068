//! An evaluation in each form that the search needs.

use super::coverage::Coverage;
use super::evaluator::Evaluator;
use super::gains::GainVectors;
use crate::engine::minimax::node::INFINITY;
use crate::engine::minimax::spec::{MinimaxWeights, Perspective};
use crate::game::{PointSet, Squares};

#[derive(Clone, Copy)]
pub struct Evaluation {
    pub evaluator: Evaluator,
    pub vectors: GainVectors,
    /// No turn that shoots gains more than this.
    pub best_shot: i32,
    /// The gains of a batch tell all: there are no tips, heavy weights or bans.
    pub is_plain: bool,
    /// What a [`Refutation`](super::refutation::Sieve) takes for granted holds.
    pub can_prune: bool,
}

impl Evaluation {
    pub fn new(
        weights: MinimaxWeights,
        perspective: Perspective,
        board: &Squares,
        coverage: Coverage,
    ) -> Self {
        let evaluator = Evaluator::new(weights, board);
        let vectors = GainVectors::new(&evaluator, board);
        let is_exact = !vectors.are_rough && coverage != Coverage::WithBans;

        // A piece leaves its lines and joins others, one of them a mill, and the victim leaves its.
        let MinimaxWeights { material, mill, two, mobility, .. } = weights;
        let lines = if board.mill_spokes == PointSet::SQUARES { 3 } else { 2 };
        let (most, least) = ((mill - two).max(two).max(0), (mill - two).min(two).min(0));
        let by_lines = mill - two + (2 * lines - 1) * most - lines * least;
        let best_shot = material + by_lines + 3 * 4 * mobility.abs() + 2 * evaluator.tips_bound;
        // Under a sign slip, a shot also turns the evaluation round.
        let is_bounded = perspective == Perspective::Mover && coverage != Coverage::WithBans;
        Self {
            evaluator,
            vectors,
            best_shot: if is_bounded { best_shot.max(0) } else { 2 * INFINITY },
            is_plain: is_exact && evaluator.tips_bound == 0,
            can_prune: is_exact && coverage == Coverage::Whole,
        }
    }
}
