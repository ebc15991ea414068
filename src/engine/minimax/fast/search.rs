//! Principal-variation search, from the root down to the last turn.

use std::hint::cold_path;

use fearless_simd::Simd;

use super::children::{Child, Children};
use super::coverage::Coverage;
use super::evaluation::Evaluation;
use super::horizon::Horizon;
use crate::base::cpu::dispatch;
use crate::engine::common::player::{Analysis, WIN, Window};
use crate::engine::common::resources::Resources;
use crate::engine::minimax::node::{Best, FULL_WINDOW, INFINITY, Node};
use crate::engine::minimax::spec::{Scoring, Ties};
use crate::engine::minimax::transpositions::{KnownBounds, Transpositions};
use crate::game::{PointSet, Position, Rules, Side, Turn};

pub struct FastSearch {
    horizon: Horizon,
    scoring: Scoring,
    /// The evaluation as it is, and with its sign changed.
    signed_evaluations: Box<[Evaluation; 2]>,
    /// The working space of each ply.
    children: Box<[Children]>,
    transpositions: Transpositions,
}

impl FastSearch {
    /// `None` under rules that it does not cover.
    pub fn new(rules: Rules, scoring: Scoring, resources: Resources) -> Option<Self> {
        let coverage = Coverage::of(&rules)?;
        let signed_evaluations = [scoring.weights, -scoring.weights].map(|weights| {
            Evaluation::new(weights, scoring.perspective, &rules.board.squares, coverage)
        });
        Some(Self {
            horizon: Horizon {
                rules,
                coverage,
                evaluation: [signed_evaluations[0]; 2],
                quiescence: scoring.quiescence,
                shot_ply: scoring.shot_ply,
                resources,
                nodes: 0.into(),
            },
            scoring,
            signed_evaluations: signed_evaluations.into(),
            children: (0..scoring.depth).map(|_| Children::default()).collect(),
            transpositions: Transpositions::for_depth(scoring.depth),
        })
    }

    pub fn nodes(&self) -> u64 {
        self.horizon.nodes.get()
    }

    /// Under a sign slip, the evaluation depends on who searches.
    fn take_the_view_of(&mut self, side: Side) {
        for (evaluation, mover) in self.horizon.evaluation.iter_mut().zip([side, !side]) {
            let wanted =
                &self.signed_evaluations[usize::from(self.scoring.perspective.flips(side, mover))];
            if evaluation.evaluator.weights != wanted.evaluator.weights {
                *evaluation = *wanted;
            }
        }
    }

    /// The score of a turn, and the reply to it. It first asks only whether the score reaches
    /// `doubt`, which is cheaper.
    #[inline(always)]
    fn scout<S: Simd>(
        &mut self,
        simd: S,
        node: Node,
        child: Child,
        window: Window,
        doubt: i32,
    ) -> Best {
        let costs_two =
            self.horizon.shot_ply && child.turn.intersects(node.position.opponent.pieces());
        let depth = node.depth.saturating_sub(1 + u32::from(costs_two));
        let next = self.horizon.after(node, child.turn);
        if depth == 0 {
            cold_path();
            let leaf = Node { depth: self.horizon.quiescence, ..next };
            return Best::without_turn(-self.horizon.leaf(simd, leaf, -window));
        }
        if child.may_end
            && let Some(score) = self.horizon.final_score(next)
        {
            return Best::without_turn(-score);
        }
        let mut asked = Window { beta: if depth > 1 { doubt } else { window.beta }, ..window };
        loop {
            let Best { score, turn } = self.inner(simd, Node { depth, ..next }, -asked);
            if -score < asked.beta || -score >= window.beta {
                return Best { score: -score, turn };
            }
            asked = window.above(-score - 1);
        }
    }

    /// A node at depth 1 or more, in a position that has not ended.
    #[inline(always)]
    fn inner<S: Simd>(&mut self, simd: S, node: Node, window: Window) -> Best {
        // Nothing beats a win on the next turn, or is worse than a loss then.
        let extreme = self.horizon.evaluation[0].evaluator.bound.max(WIN - node.ply as i32 - 1);
        let known = self.transpositions.get(node);
        let (lower, upper) = (known.lower.max(-extreme), known.upper.min(extreme));
        let known = KnownBounds { lower, upper, ..known };
        if let Some(best) = known.settles(window) {
            return best;
        }
        let best = match node.depth {
            1 => self.horizon.last_turn(simd, node, window),
            _ => self.best_turn(simd, node, window, known.turn),
        };
        self.transpositions.put(known.narrowed(best, window));
        best
    }

    #[inline(always)]
    fn best_turn<S: Simd>(&mut self, simd: S, node: Node, window: Window, guess: PointSet) -> Best {
        simd.vectorize(
            #[inline(always)]
            move || {
                if self.horizon.resources.is_halted() {
                    return Best::without_turn(0);
                }
                let (mut best, ply) = (Best { score: -INFINITY, turn: guess }, node.ply as usize);
                let refuter = self.children[ply].refuter;
                let tries_refuter = guess.is_empty()
                    && node.depth > 2
                    && self.horizon.rules.as_classic().allows_changing(node.position, refuter);
                self.children[ply].begin(if tries_refuter { refuter } else { guess });
                while let Some(child) = self.children[ply].next(simd, &self.horizon, node) {
                    let window = window.above(best.score);
                    let doubt =
                        if best.score == -INFINITY { window.beta } else { window.alpha + 1 };
                    let reply = self.scout(simd, node, child, window, doubt);
                    best.score = best.score.max(reply.score);
                    if reply.score > window.alpha {
                        best.turn = child.turn;
                    }
                    if reply.score >= window.beta {
                        self.children[ply].refuter = child.turn;
                        break;
                    }
                    let alpha = window.above(best.score).alpha;
                    if self.children[ply].prune(simd, &self.horizon, node, child, reply.turn, alpha)
                    {
                        best.score = alpha;
                    }
                }
                best
            },
        )
    }
}

/// The top of the search, which must find not only the best score but the turns that have it.
impl FastSearch {
    /// The exact score of a position, and in alphabetical order the best turns that `ties` may choose.
    pub fn analyse(&mut self, position: Position, ties: Ties) -> Analysis {
        self.take_the_view_of(position.side_to_move());
        let (root, mut best) = (Node { position, ply: 0, depth: self.scoring.depth }, Vec::new());
        let score = self.horizon.final_score(root).unwrap_or_else(
            || dispatch!(shuffles, self.horizon.resources.cpu, simd => self.best_turns(simd, root, ties, &mut best)),
        );
        best.sort_unstable();
        Analysis::new(score, best)
    }

    /// The exact score of one turn of the position that was analysed last.
    pub fn score_of(&mut self, position: Position, turn: Turn) -> i32 {
        let (root, [from, to, victim]) =
            (Node { position, ply: 0, depth: self.scoring.depth }, turn.points());
        let child = Child { turn: from ^ to ^ victim, may_end: true };
        dispatch!(shuffles, self.horizon.resources.cpu, simd => self.scout(simd, root, child, FULL_WINDOW, INFINITY).score)
    }

    #[inline(always)]
    fn best_turns<S: Simd>(
        &mut self,
        simd: S,
        root: Node,
        ties: Ties,
        best: &mut Vec<Turn>,
    ) -> i32 {
        // The last search has mostly met this position, and knows the turn to try first. Otherwise
        // shallower searches find it, in steps of two that keep the parity.
        let mut guess = self.transpositions.get(root).turn;
        if guess.is_empty() {
            for depth in (2 + root.depth % 2..root.depth).step_by(2) {
                guess = self.best_turn(simd, Node { depth, ..root }, FULL_WINDOW, guess).turn;
            }
        }
        let mut score = -INFINITY;
        self.children[0].begin(guess);
        while let Some(child) = self.children[0].next(simd, &self.horizon, root) {
            // Where an equal score counts, the window reaches from one below to one above, so that
            // one search tells it from a worse and a better.
            let turn = root.position.turn_changing(child.turn);
            let a_tie_counts =
                ties == Ties::Random || best.first().is_none_or(|&first| turn < first);
            let window = FULL_WINDOW.above(score - i32::from(a_tie_counts));
            let doubt = if best.is_empty() { INFINITY } else { score + 1 };
            let reply = self.scout(simd, root, child, window, doubt);
            if reply.score > window.alpha {
                if reply.score > score || ties == Ties::First {
                    best.clear();
                }
                best.push(turn);
                score = reply.score;
            }
            self.children[0].prune(simd, &self.horizon, root, child, reply.turn, score - 1);
        }
        score
    }
}
