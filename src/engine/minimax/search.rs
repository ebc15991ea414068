//! Principal-variation search from the root down to the last turn.

use std::ops::Neg;

use fearless_simd::{Simd, dispatch};

use super::WIN;
use super::children::Children;
use super::spec::Scoring;
use super::transpositions::{Entry, INFINITY, Transpositions};
use crate::engine::Resources;
use crate::game::{Position, Rules, Turn};

/// The scores that matter to a node: a result of `alpha` or less is only an upper bound, and one
/// of `beta` or more is only a lower bound.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    const FULL: Self = Self { alpha: -INFINITY, beta: INFINITY };

    #[inline(always)]
    pub fn above(self, score: i32) -> Self {
        Self { alpha: self.alpha.max(score), ..self }
    }
}

impl Neg for Window {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// The working space of one ply.
pub struct Level {
    pub children: Children,
    /// The last turn that refuted a line here, which often refutes the next as well.
    pub killer: Turn,
}

pub struct Search {
    pub rules: Rules,
    pub scoring: Scoring,
    pub resources: Resources,
    pub levels: Box<[Level]>,
    /// The nodes whose turns were listed.
    pub nodes: u64,
    transpositions: Transpositions,
    evaluation_bound: i32,
}

impl Search {
    pub fn new(rules: Rules, scoring: Scoring, resources: Resources) -> Self {
        let level = |_| Level { children: Children::new(), killer: Turn::NULL };
        Self {
            rules,
            scoring,
            resources,
            levels: (0..=scoring.depth + scoring.quiescence).map(level).collect(),
            nodes: 0,
            transpositions: Transpositions::for_depth(scoring.depth),
            evaluation_bound: scoring.weights.bound(),
        }
    }

    /// The exact score of a position. `best` gets every turn with that score.
    pub fn root(&mut self, position: Position, best: &mut Vec<Turn>) -> i32 {
        dispatch!(self.resources.cpu.level, simd => self.root_with(simd, position, best))
    }

    #[inline(always)]
    fn root_with<S: Simd>(&mut self, simd: S, position: Position, best: &mut Vec<Turn>) -> i32 {
        if let Some(score) = self.final_score(position, 0) {
            return score;
        }
        // Shallower searches find the turn to try first. Steps of two keep the parity.
        let mut first = Turn::NULL;
        for depth in (2 + self.scoring.depth % 2..self.scoring.depth).step_by(2) {
            self.inner(simd, position, depth, 0, Window::FULL);
            first = self.transpositions.get(position, depth, 0).turn;
        }

        let mut score = -INFINITY;
        let mut turns = self.ordered_turns(position, 0, [first, Turn::NULL]);
        while let Some(turn) = self.next_turn(&mut turns) {
            // One below the best so far, so that an equal score is exact too.
            let window = Window::FULL.above(score - 1);
            let depth = self.scoring.depth;
            let value = self.scout(simd, position, turn, depth, 0, window, !best.is_empty());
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

    /// The score of a turn. With `doubt`, it first asks only whether the turn beats `alpha`.
    #[inline(always)]
    #[allow(clippy::too_many_arguments)]
    fn scout<S: Simd>(
        &mut self,
        simd: S,
        position: Position,
        turn: Turn,
        depth: u32,
        ply: u32,
        window: Window,
        doubt: bool,
    ) -> i32 {
        let cost = 1 + u32::from(self.scoring.shot_ply && turn.shot().is_some());
        let (next, depth) = (self.rules.after(position, turn), depth.saturating_sub(cost));
        let mut asked = window;
        if doubt && depth > 1 {
            asked.beta = window.alpha + 1;
        }
        loop {
            let score = -match depth {
                0 => self.leaf(simd, next, ply + 1, self.scoring.quiescence, -asked),
                _ => match self.final_score(next, ply + 1) {
                    Some(score) => score,
                    None if depth == 1 => self.last_turn(simd, next, ply + 1, -asked),
                    None => self.inner(simd, next, depth, ply + 1, -asked),
                },
            };
            if score < asked.beta || score >= window.beta {
                return score;
            }
            asked = window.above(score - 1);
        }
    }

    /// The score of a position at depth 2 or more that has not ended.
    fn inner<S: Simd>(
        &mut self,
        simd: S,
        position: Position,
        depth: u32,
        ply: u32,
        window: Window,
    ) -> i32 {
        simd.vectorize(
            #[inline(always)]
            || {
                // Nothing beats a win on the next turn, or is worse than a loss then.
                let extreme = self.evaluation_bound.max(WIN - ply as i32 - 1);
                let known = self.transpositions.get(position, depth, ply);
                let (lower, upper) = (known.lower.max(-extreme), known.upper.min(extreme));
                if lower >= window.beta || lower == upper || self.resources.is_halted() {
                    return lower;
                }
                if upper <= window.alpha {
                    return upper;
                }

                let (mut best, mut best_turn) = (-INFINITY, known.turn);
                let guesses = [known.turn, self.levels[ply as usize].killer];
                let mut turns = self.ordered_turns(position, ply, guesses);
                while let Some(turn) = self.next_turn(&mut turns) {
                    let (window, doubt) = (window.above(best), best > -INFINITY);
                    let score = self.scout(simd, position, turn, depth, ply, window, doubt);
                    best = best.max(score);
                    if score > window.alpha {
                        best_turn = turn;
                    }
                    if score >= window.beta {
                        self.levels[ply as usize].killer = turn;
                        break;
                    }
                }
                self.transpositions.put(Entry {
                    lower: if best > window.alpha { best } else { lower },
                    upper: if best < window.beta { best } else { upper },
                    turn: best_turn,
                    ..known
                });
                best
            },
        )
    }

    #[inline(always)]
    fn ordered_turns(&self, position: Position, ply: u32, guesses: [Turn; 2]) -> OrderedTurns {
        let _ = self;
        OrderedTurns { position, ply, guesses, stage: 0 }
    }

    #[inline(always)]
    fn next_turn(&mut self, turns: &mut OrderedTurns) -> Option<Turn> {
        let OrderedTurns { position, ply, guesses, .. } = *turns;
        let children = &mut self.levels[ply as usize].children;
        if turns.stage == 0 {
            turns.stage = 1;
            if self.rules.allows(position, guesses[0]) {
                return Some(guesses[0]);
            }
        }
        if turns.stage == 1 {
            turns.stage = 2;
            self.nodes += 1;
            let weights = &self.scoring.weights;
            children.list(&self.rules, position, self.rules.empty(position), false);
            children.rank(&self.rules, weights, position, weights.material);
        }
        loop {
            let turn = children.take_best()?.turn;
            if turn != guesses[0] {
                return Some(turn);
            }
        }
    }
}

struct OrderedTurns {
    position: Position,
    ply: u32,
    guesses: [Turn; 2],
    stage: u8,
}
