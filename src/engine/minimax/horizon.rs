//! The last turn of the search and the extra shots after it, where nearly all nodes are.

use fearless_simd::Simd;

use super::children::{Beyond, MAY_END};
use super::node::{INFINITY, Node, Window};
use super::search::MinimaxSearch;

impl MinimaxSearch {
    /// The score of a leaf, whose `depth` is the number of extra shots that it may search.
    #[inline(always)]
    pub fn leaf<S: Simd>(&mut self, simd: S, node: Node, window: Window) -> i32 {
        match self.final_score(node.position, node.ply) {
            Some(score) => score,
            None => {
                let standing = self.evaluators[node.ply as usize % 2].score(node.position);
                self.shots(simd, node, standing, window)
            }
        }
    }

    /// The better of `standing` and the shooting turns of a leaf that has not ended.
    #[inline(always)]
    fn shots<S: Simd>(&mut self, simd: S, node: Node, standing: i32, window: Window) -> i32 {
        if node.depth == 0
            || standing >= window.beta
            || self.rules.mill_targets(node.position).is_empty()
        {
            return standing;
        }
        self.best_leaf::<S, true>(simd, Node { depth: node.depth - 1, ..node }, standing, window)
    }

    /// The score of a node at depth 1, in a position that has not ended.
    #[inline(always)]
    pub fn last_turn<S: Simd>(&mut self, simd: S, node: Node, window: Window) -> i32 {
        self.best_leaf::<S, false>(
            simd,
            Node { depth: self.scoring.quiescence, ..node },
            -INFINITY,
            window,
        )
    }

    /// The better of `best` and the turns of a node, whose `depth` is that of its leaves.
    ///
    /// At a leaf the opponent may always settle for the evaluation. So a turn scores at most its
    /// evaluation, and exactly that unless the opponent can shoot.
    #[inline(never)]
    fn best_leaf<S: Simd, const ONLY_SHOTS: bool>(
        &mut self,
        simd: S,
        node: Node,
        mut best: i32,
        window: Window,
    ) -> i32 {
        simd.vectorize(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let beyond = if node.depth > 0 { Beyond::Shots } else { Beyond::Nothing };
                let children = &mut self.children[node.ply as usize];
                let settled = children.expand(
                    simd,
                    &self.rules,
                    &self.evaluators[(node.ply as usize + 1) % 2],
                    node.position,
                    ONLY_SHOTS,
                    beyond,
                );
                best = best.max(settled);
                while best < window.beta
                    && let Some(child) =
                        self.children[node.ply as usize].take_best(simd, node.position)
                {
                    let window = window.above(best);
                    if child.score <= window.alpha || self.resources.is_halted() {
                        return best.max(child.score);
                    }
                    let leaf = Node {
                        position: self.rules.after(node.position, child.turn),
                        ply: node.ply + 1,
                        ..node
                    };
                    best = best.max(match child.score {
                        MAY_END => -self.leaf(simd, leaf, -window),
                        score => -self.shots(simd, leaf, -score, -window),
                    });
                }
                best
            },
        )
    }
}
