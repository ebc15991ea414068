//! Principal-variation search from the root down to the last turn.

use fearless_simd::Simd;

use super::children::{Beyond, Children};
use super::node::{INFINITY, Node, Window};
use super::spec::Scoring;
use super::transpositions::{KnownBounds, Transpositions};
use crate::cpu::dispatch;
use crate::engine::evaluation::Evaluator;
use crate::engine::player::WIN;
use crate::engine::resources::Resources;
use crate::game::{Position, Rules, Turn};

pub struct MinimaxSearch {
    pub rules: Rules,
    pub scoring: Scoring,
    /// For the leaves at an even ply and at an odd one, which differ only under a sign slip.
    pub evaluators: [Evaluator; 2],
    pub resources: Resources,
    /// The working space of each ply.
    pub children: Box<[Children]>,
    /// The nodes whose turns were listed.
    pub nodes: u64,
    transpositions: Transpositions,
}

/// Where a node has got to in its turns: a guess first, which may spare listing the others.
struct TurnCursor {
    guess: Turn,
    taken: u32,
    is_listed: bool,
}

impl MinimaxSearch {
    pub fn new(rules: Rules, scoring: Scoring, resources: Resources) -> Self {
        Self {
            rules,
            scoring,
            evaluators: [Evaluator::new(scoring.weights, &rules.board); 2],
            resources,
            children: (0..=scoring.depth + scoring.quiescence).map(|_| Children::new()).collect(),
            nodes: 0,
            transpositions: Transpositions::for_depth(scoring.depth),
        }
    }

    /// The exact score of a position. `best` gets every turn with that score.
    pub fn root(&mut self, position: Position, best: &mut Vec<Turn>) -> i32 {
        let (Scoring { weights, perspective, .. }, side) = (self.scoring, position.side_to_move());
        for (evaluator, mover) in self.evaluators.iter_mut().zip([side, !side]) {
            evaluator.weights = if perspective.flips(side, mover) { -weights } else { weights };
        }
        let root = Node { position, ply: 0, depth: self.scoring.depth };
        let ended = self.final_score(position, 0);
        ended.unwrap_or_else(
            || dispatch!(self.resources.cpu, simd => self.best_turns(simd, root, best)),
        )
    }

    /// The exact score of one turn of the last root.
    pub fn root_turn(&mut self, position: Position, turn: Turn) -> i32 {
        let root = Node { position, ply: 0, depth: self.scoring.depth };
        dispatch!(self.resources.cpu, simd => self.scout(simd, root, turn, Window::FULL, INFINITY))
    }

    #[inline(always)]
    fn best_turns<S: Simd>(&mut self, simd: S, root: Node, best: &mut Vec<Turn>) -> i32 {
        // Shallower searches find the turn to try first. Steps of two keep the parity.
        let mut turns = TurnCursor { guess: Turn::NULL, taken: 0, is_listed: false };
        for depth in (2 + root.depth % 2..root.depth).step_by(2) {
            self.inner(simd, Node { depth, ..root }, Window::FULL);
            turns.guess = self.transpositions.get(Node { depth, ..root }).turn;
        }
        let mut score = -INFINITY;
        while let Some(turn) = self.next_turn(simd, root, &mut turns) {
            // From one below the best so far to one above, so that one search tells an equal
            // score from a worse and a better.
            let doubt = if best.is_empty() { INFINITY } else { score + 1 };
            let value = self.scout(simd, root, turn, Window::FULL.above(score - 1), doubt);
            if value > score {
                score = value;
                best.clear();
            }
            if value == score {
                best.push(turn);
            }
        }
        score
    }

    /// The score of an ending that the position shows by itself.
    #[inline(always)]
    pub fn final_score(&self, position: Position, ply: u32) -> Option<i32> {
        self.rules.ending(position).map(|outcome| match outcome.winner {
            None => 0,
            Some(side) if side == position.side_to_move() => WIN - ply as i32,
            Some(_) => ply as i32 - WIN,
        })
    }

    /// The score of a turn. It first asks only whether that reaches `doubt`, which is cheaper.
    #[inline(always)]
    fn scout<S: Simd>(
        &mut self,
        simd: S,
        node: Node,
        turn: Turn,
        window: Window,
        doubt: i32,
    ) -> i32 {
        let cost = 1 + u32::from(self.scoring.shot_ply && turn.shot().is_some());
        let position = self.rules.after(node.position, turn);
        let child = Node { position, ply: node.ply + 1, depth: node.depth.saturating_sub(cost) };
        if child.depth == 0 {
            return -self.leaf(simd, Node { depth: self.scoring.quiescence, ..child }, -window);
        }
        if let Some(score) = self.final_score(position, child.ply) {
            return -score;
        }
        let mut asked =
            Window { beta: if child.depth > 1 { doubt } else { window.beta }, ..window };
        loop {
            let score = -self.inner(simd, child, -asked);
            if score < asked.beta || score >= window.beta {
                return score;
            }
            asked = window.above(score - 1);
        }
    }

    /// The score of a node at depth 1 or more, in a position that has not ended.
    #[inline(always)]
    fn inner<S: Simd>(&mut self, simd: S, node: Node, window: Window) -> i32 {
        // Nothing beats a win on the next turn, or is worse than a loss then.
        let extreme = self.evaluators[0].bound.max(WIN - node.ply as i32 - 1);
        let known = self.transpositions.get(node);
        let (lower, upper) = (known.lower.max(-extreme), known.upper.min(extreme));
        if lower >= window.beta || lower == upper {
            return lower;
        }
        if upper <= window.alpha {
            return upper;
        }
        let (score, turn) = match node.depth {
            1 => (self.last_turn(simd, node, window), known.turn),
            _ => self.best_turn(simd, node, window, known.turn),
        };
        self.transpositions.put(KnownBounds {
            lower: if score > window.alpha { score } else { lower },
            upper: if score < window.beta { score } else { upper },
            turn,
            ..known
        });
        score
    }

    #[inline(never)]
    fn best_turn<S: Simd>(
        &mut self,
        simd: S,
        node: Node,
        window: Window,
        guess: Turn,
    ) -> (i32, Turn) {
        if self.resources.is_halted() {
            return (0, guess);
        }
        simd.vectorize(
            #[inline(always)]
            move || {
                let (mut best, mut best_turn) = (-INFINITY, guess);
                let mut turns = TurnCursor { guess, taken: 0, is_listed: false };
                while best < window.beta
                    && let Some(turn) = self.next_turn(simd, node, &mut turns)
                {
                    let window = window.above(best);
                    let doubt = if best == -INFINITY { window.beta } else { window.alpha + 1 };
                    best = best.max(self.scout(simd, node, turn, window, doubt));
                    if best > window.alpha {
                        best_turn = turn;
                    }
                }
                (best, best_turn)
            },
        )
    }

    #[inline(always)]
    fn next_turn<S: Simd>(&mut self, simd: S, node: Node, turns: &mut TurnCursor) -> Option<Turn> {
        turns.taken += 1;
        if turns.taken == 1 && self.rules.allows(node.position, turns.guess) {
            return Some(turns.guess);
        }
        let children = &mut self.children[node.ply as usize];
        if !std::mem::replace(&mut turns.is_listed, true) {
            self.nodes += 1;
            // The turns are put in the order that the leaves below them will favour.
            let evaluator = &self.evaluators[(node.ply + node.depth) as usize % 2];
            children.expand(simd, &self.rules, evaluator, node.position, false, Beyond::Search);
        }
        loop {
            let turn = children.take_best(simd, node.position)?.turn;
            if turn != turns.guess {
                return Some(turn);
            }
        }
    }
}
