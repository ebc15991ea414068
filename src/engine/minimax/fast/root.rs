//! The top of the search, which must find not only the best score but the turns that have it.

use fearless_simd::Simd;

use super::children::Child;
use super::node::{INFINITY, Node, Window};
use super::search::FastSearch;
use crate::base::cpu::dispatch;
use crate::engine::common::player::Analysis;
use crate::engine::minimax::spec::Ties;
use crate::game::{PointSet, Position, Turn};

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
        dispatch!(shuffles, self.horizon.resources.cpu, simd => self.scout(simd, root, child, Window::FULL, INFINITY).score)
    }

    #[inline(always)]
    fn best_turns<S: Simd>(
        &mut self,
        simd: S,
        root: Node,
        ties: Ties,
        best: &mut Vec<Turn>,
    ) -> i32 {
        // Shallower searches find the turn to try first. Steps of two keep the parity.
        let mut guess = PointSet::EMPTY;
        for depth in (2 + root.depth % 2..root.depth).step_by(2) {
            guess = self.best_turn(simd, Node { depth, ..root }, Window::FULL, guess).turn;
        }
        let mut score = -INFINITY;
        self.children[0].begin(guess);
        while let Some(child) = self.children[0].next(simd, &self.horizon, root) {
            // Where an equal score counts, the window reaches from one below to one above, so that
            // one search tells it from a worse and a better.
            let turn = root.position.turn_changing(child.turn);
            let a_tie_counts =
                ties == Ties::Random || best.first().is_none_or(|&first| turn < first);
            let window = Window::FULL.above(score - i32::from(a_tie_counts));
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
