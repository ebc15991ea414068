//! The last turn of the search and the extra shots after it, where nearly all nodes are.

use fearless_simd::Simd;

use super::children::MAY_END;
use super::search::{Search, Window};
use super::transpositions::INFINITY;
use crate::game::Position;

impl Search {
    /// The score of a position at depth 0, which may search `extra` more shooting turns.
    #[inline(always)]
    pub fn leaf<S: Simd>(
        &mut self,
        simd: S,
        position: Position,
        ply: u32,
        extra: u32,
        window: Window,
    ) -> i32 {
        if let Some(score) = self.final_score(position, ply) {
            return score;
        }
        let (mover, opponent) = (position.mover, position.opponent);
        let more_in_hand = mover.hand() as i32 - opponent.hand() as i32;
        let (board, weights) = (&self.rules.board, &self.scoring.weights);
        let standing =
            weights.evaluate(board, mover.pieces(), opponent.pieces(), more_in_hand).score;
        if extra == 0 || standing >= window.beta || self.rules.mill_targets(position) == 0 {
            return standing;
        }
        self.shots(simd, position, ply, extra, standing, window)
    }

    /// The better of `standing` and the shooting turns of a position that has not ended.
    fn shots<S: Simd>(
        &mut self,
        simd: S,
        position: Position,
        ply: u32,
        extra: u32,
        standing: i32,
        window: Window,
    ) -> i32 {
        simd.vectorize(
            #[inline(always)]
            || {
                let targets = self.rules.mill_targets(position);
                if !self.levels[ply as usize].children.list(&self.rules, position, targets, true) {
                    return standing;
                }
                self.best_child(simd, position, ply, extra - 1, standing, window)
            },
        )
    }

    /// The score of a position at depth 1 that has not ended.
    pub fn last_turn<S: Simd>(
        &mut self,
        simd: S,
        position: Position,
        ply: u32,
        window: Window,
    ) -> i32 {
        simd.vectorize(
            #[inline(always)]
            || {
                let (extra, killer) = (self.scoring.quiescence, self.levels[ply as usize].killer);
                let mut best = -INFINITY;
                if self.rules.allows(position, killer) {
                    let next = self.rules.after(position, killer);
                    best = -self.leaf(simd, next, ply + 1, extra, -window);
                    if best >= window.beta {
                        return best;
                    }
                }
                let targets = self.rules.empty(position);
                self.levels[ply as usize].children.list(&self.rules, position, targets, false);
                self.best_child(simd, position, ply, extra, best, window)
            },
        )
    }

    /// The better of `best` and the listed turns, which all lead to leaves.
    ///
    /// At a leaf the opponent may always settle for the evaluation, so a turn scores at most its
    /// evaluation, and exactly that unless the opponent can shoot.
    #[inline(always)]
    fn best_child<S: Simd>(
        &mut self,
        simd: S,
        position: Position,
        ply: u32,
        extra: u32,
        mut best: i32,
        window: Window,
    ) -> i32 {
        self.nodes += 1;
        self.levels[ply as usize].children.rank(&self.rules, &self.scoring.weights, position, 0);
        while let Some(child) = self.levels[ply as usize].children.take_best() {
            let window = window.above(best);
            let settled = child.score != MAY_END && (extra == 0 || !child.threatened);
            let score = if settled || child.score <= window.alpha {
                child.score
            } else {
                let next = self.rules.after(position, child.turn);
                match child.score {
                    MAY_END => -self.leaf(simd, next, ply + 1, extra, -window),
                    _ if self.resources.is_halted() => break,
                    _ => -self.shots(simd, next, ply + 1, extra, -child.score, -window),
                }
            };
            best = best.max(score);
            if best >= window.beta {
                self.levels[ply as usize].killer = child.turn;
                break;
            }
            if child.score <= best.max(window.alpha) && child.score != MAY_END {
                return best.max(child.score);
            }
        }
        best
    }
}
