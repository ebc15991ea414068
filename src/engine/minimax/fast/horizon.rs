//! The last turn of the search and the extra shots after it, where nearly all nodes are.

use std::cell::Cell;
use std::hint::cold_path;
use std::ops::ControlFlow;

use fearless_simd::Simd;

use super::batch::TurnBatch;
use super::coverage::Coverage;
use super::evaluation::Evaluation;
use super::gains::{greatest, holding};
use super::generator::Generator;
use crate::engine::common::player::{WIN, Window};
use crate::engine::common::resources::Resources;
use crate::engine::minimax::node::{Best, INFINITY, Node};
use crate::game::{PointSet, Position, Rules};

pub struct Horizon {
    pub rules: Rules,
    pub coverage: Coverage,
    /// For the leaves at an even ply and at an odd one, which differ only under a sign slip.
    pub evaluation: [Evaluation; 2],
    /// How many extra shots a leaf may search.
    pub quiescence: u32,
    /// A turn that shoots costs two of the depth.
    pub shot_ply: bool,
    pub resources: Resources,
    /// The nodes whose turns were dealt out.
    pub nodes: Cell<u64>,
}

impl Horizon {
    /// The score of an ending that the position shows by itself.
    #[inline(always)]
    pub fn final_score(&self, Node { position, ply, .. }: Node) -> Option<i32> {
        self.rules.as_classic().ending(position).map(|outcome| match outcome.winner {
            None => 0,
            Some(side) if side == position.side_to_move() => WIN - ply as i32,
            Some(_) => ply as i32 - WIN,
        })
    }

    /// The node after the turn that changes these points, at the same depth.
    #[inline(always)]
    pub fn after(&self, node: Node, points: PointSet) -> Node {
        let mut position = node.position.after_changing(points);
        if self.coverage == Coverage::WithBans {
            position = self.after_by_the_rules(node.position, points);
        }
        Node { position, ply: node.ply + 1, ..node }
    }

    #[cold]
    #[inline(never)]
    fn after_by_the_rules(&self, position: Position, points: PointSet) -> Position {
        self.rules.after(position, position.turn_changing(points))
    }

    #[inline(always)]
    pub fn evaluation_at(&self, leaf_ply: u32) -> &Evaluation {
        &self.evaluation[leaf_ply as usize % 2]
    }

    /// The batches of a node, evaluated as the leaves at this ply are.
    #[inline(always)]
    pub fn generator<S: Simd>(
        &self,
        simd: S,
        position: Position,
        leaf_ply: u32,
    ) -> Generator<'_, S> {
        self.nodes.set(self.nodes.get() + 1);
        Generator::new(simd, &self.rules, self.evaluation_at(leaf_ply), position)
    }

    /// The score of a leaf, whose `depth` is the number of extra shots that it may search.
    #[inline(never)]
    pub fn leaf<S: Simd>(&self, simd: S, node: Node, window: Window) -> i32 {
        simd.vectorize(
            #[inline(always)]
            move || {
                if let Some(score) = self.final_score(node) {
                    return score;
                }
                let standing = self.evaluation_at(node.ply).evaluator.score(node.position);
                match node.depth == 0 || standing >= window.beta {
                    true => standing,
                    false => self.shots(simd, node, standing, window),
                }
            },
        )
    }

    /// The better of `standing` and the shots of a leaf that has not ended and may shoot.
    #[inline(always)]
    fn shots<S: Simd>(&self, simd: S, node: Node, standing: i32, window: Window) -> i32 {
        simd.vectorize(
            #[inline(always)]
            move || {
                let generator = self.generator(simd, node.position, node.ply + 1);
                if !generator.may_shoot() {
                    return standing;
                }
                if node.position.opponent.strength() == 3 && self.coverage != Coverage::WithBans {
                    return standing.max(WIN - node.ply as i32 - 1);
                }
                let at_most = standing + generator.evaluation.best_shot;
                if at_most <= window.alpha && !generator.may_shoot_to_the_end() {
                    return at_most;
                }
                let (node, mut best) =
                    (Node { depth: node.depth - 1, ..node }, Best::without_turn(standing));
                let _ = generator.mills(
                    #[inline(always)]
                    |batch| self.improve(simd, node, batch, &mut best, window),
                );
                best.score
            },
        )
    }

    /// A node with one turn left, in a position that has not ended.
    #[inline(always)]
    pub fn last_turn<S: Simd>(&self, simd: S, node: Node, window: Window) -> Best {
        simd.vectorize(
            #[inline(always)]
            move || {
                let node = Node { depth: self.quiescence, ..node };
                if self.rules.as_classic().must_pass(node.position) {
                    cold_path();
                    return Best::without_turn(-self.leaf(
                        simd,
                        self.after(node, PointSet::EMPTY),
                        -window,
                    ));
                }
                let mut best = Best::without_turn(-INFINITY);
                let generator = self.generator(simd, node.position, node.ply + 1);
                let mills = generator.mills(
                    #[inline(always)]
                    |batch| self.improve(simd, node, batch, &mut best, window),
                );
                if mills.is_continue() {
                    let _ = generator.quiet(
                        #[inline(always)]
                        |batch| self.improve(simd, node, batch, &mut best, window),
                    );
                }
                best
            },
        )
    }

    /// Raises `best` by the turns of a batch, and breaks off with the turn that reaches `beta`.
    ///
    /// At a leaf the opponent may always settle for the evaluation. So a turn scores at most its
    /// evaluation, and exactly that unless the opponent can shoot.
    #[inline(always)]
    fn improve<S: Simd>(
        &self,
        simd: S,
        node: Node,
        batch: TurnBatch<S>,
        best: &mut Best,
        window: Window,
    ) -> ControlFlow<()> {
        let TurnBatch { lane_turns, base, gains, .. } = batch;
        let mut doubtful = batch.turns & batch.doubtful;
        while doubtful != 0 {
            cold_path();
            let turn = lane_turns.first_of(doubtful);
            let score = -self.leaf(simd, self.after(node, turn), -window.above(best.score));
            best.score = best.score.max(score);
            if score >= window.beta || self.resources.is_halted() {
                best.turn = turn;
                return ControlFlow::Break(());
            }
            doubtful &= doubtful - 1;
        }
        let (mut left, safe) =
            (batch.turns & !batch.doubtful, if node.depth == 0 { u32::MAX } else { batch.safe });
        if left & safe != 0 {
            let gain = greatest(gains, left & safe);
            best.score = best.score.max(base + i32::from(gain));
            if best.score >= window.beta {
                best.turn = lane_turns.first_of(holding(gains, gain) & left & safe);
                return ControlFlow::Break(());
            }
            left &= !safe;
        }
        while left != 0 {
            let (gain, window) = (greatest(gains, left), window.above(best.score));
            let evaluation = base + i32::from(gain);
            if evaluation <= window.alpha || self.resources.is_halted() {
                best.score = best.score.max(evaluation);
                break;
            }
            let lanes = holding(gains, gain) & left;
            let turn = lane_turns.first_of(lanes);
            let score = -self.shots(simd, self.after(node, turn), -evaluation, -window);
            best.score = best.score.max(score);
            if score >= window.beta {
                best.turn = turn;
                return ControlFlow::Break(());
            }
            left ^= 1 << lanes.trailing_zeros();
        }
        ControlFlow::Continue(())
    }
}
