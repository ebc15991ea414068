//! The search as it is defined: alpha-beta over the legal turns, for any rules.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u32x8};

use super::spec::{Scoring, Ties};
use crate::base::cpu::dispatch;
use crate::engine::common::player::{Analysis, WIN};
use crate::engine::common::resources::Resources;
use crate::game::{PointSet, Position, Rules, Side, Turn};

const INFINITY: i32 = i32::MAX;
const MOST_LINES: usize = 24;

pub struct PlainSearch {
    rules: Rules,
    scoring: Scoring,
    resources: Resources,
    /// Filled up with lines that nobody can hold.
    lines: [u32; MOST_LINES],
    /// Those of each node on the way to this one, as the points that they change.
    turns: Vec<PointSet>,
    /// The turn that last cut each ply short, which is tried early among its kind.
    refuters: Vec<PointSet>,
    pub nodes: u64,
}

/// How far a search has come, and what is left of it.
#[derive(Clone, Copy)]
struct PlainNode {
    root: Side,
    ply: i32,
    depth: u32,
    extra_shots: u32,
}

impl PlainSearch {
    pub fn new(rules: Rules, scoring: Scoring, resources: Resources) -> Self {
        let mut lines = [u32::MAX; MOST_LINES];
        rules.board.mill_lines().enumerate().for_each(|(index, line)| lines[index] = line.bits());
        let refuters = vec![PointSet::EMPTY; (scoring.depth + scoring.quiescence) as usize];
        Self { rules, scoring, resources, lines, turns: Vec::new(), refuters, nodes: 0 }
    }

    /// The exact score of a position, and in alphabetical order the best turns that `ties` may choose.
    pub fn analyse(&mut self, position: Position, ties: Ties) -> Analysis {
        let (mut score, mut best) = (1 - INFINITY, Vec::new());
        if let Some(score) = self.final_score(position, 0) {
            return Analysis::new(score, best);
        }
        self.list(position, self.root(position));
        for points in std::mem::take(&mut self.turns) {
            let turn = position.turn_changing(points);
            let own = self.score_after(position, turn, self.root(position), score - 1, INFINITY);
            if own > score {
                (score, best) = (own, Vec::new());
            }
            best.extend((own == score).then_some(turn));
        }
        best.sort_unstable();
        best.truncate(if ties == Ties::First { 1 } else { usize::MAX });
        Analysis::new(score, best)
    }

    pub fn score_of(&mut self, position: Position, turn: Turn) -> i32 {
        self.score_after(position, turn, self.root(position), -INFINITY, INFINITY)
    }

    fn root(&self, position: Position) -> PlainNode {
        let Scoring { depth, quiescence, .. } = self.scoring;
        PlainNode { root: position.side_to_move(), ply: 0, depth, extra_shots: quiescence }
    }

    fn score_after(
        &mut self,
        position: Position,
        turn: Turn,
        mut at: PlainNode,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        let cost = 1 + u32::from(self.scoring.shot_ply && turn.shot().is_some());
        at.extra_shots -= u32::from(at.depth == 0);
        (at.ply, at.depth) = (at.ply + 1, at.depth.saturating_sub(cost));
        -self.negamax(self.rules.after(position, turn), at, -beta, -alpha)
    }

    fn negamax(&mut self, position: Position, at: PlainNode, alpha: i32, beta: i32) -> i32 {
        if let Some(score) = self.final_score(position, at.ply) {
            return score;
        }
        let is_halted = self.resources.is_halted();
        let is_leaf = at.depth == 0 || is_halted;
        let flips = self.scoring.perspective.flips(at.root, position.side_to_move());
        let mut best = match is_leaf {
            true if flips => -self.evaluate(position),
            true => self.evaluate(position),
            false => -INFINITY,
        };
        if best >= beta || is_leaf && at.extra_shots == 0 || is_halted {
            return best;
        }
        self.nodes += 1;
        // At a leaf the side to move may settle for the evaluation, or shoot.
        let start = self.turns.len();
        self.list(position, at);
        for index in start..self.turns.len() {
            let turn = position.turn_changing(self.turns[index]);
            best = best.max(self.score_after(position, turn, at, alpha.max(best), beta));
            if best >= beta {
                self.refuters[at.ply as usize] = self.turns[index];
                break;
            }
        }
        self.turns.truncate(start);
        best
    }

    /// Adds the turns of a node to the list, the most promising first.
    fn list(&mut self, position: Position, at: PlainNode) {
        let (mut all, refuter) = (std::mem::take(&mut self.turns), self.refuters[at.ply as usize]);
        let start = all.len();
        self.rules.each_turn(position, at.depth == 0, &mut |points| all.push(points));
        let turns = &mut all[start..];
        if at.depth > 1 {
            turns.sort_by_cached_key(|&points| self.evaluate(position.after_changing(points)));
        }
        if let Some(place) = turns.iter().position(|&points| points == refuter) {
            let shoots = |points: &PointSet| points.intersects(position.opponent.pieces());
            let first_of_its_kind = turns.iter().position(|it| shoots(it) == shoots(&refuter));
            turns[first_of_its_kind.unwrap_or(place)..=place].rotate_right(1);
        }
        self.turns = all;
    }

    fn final_score(&self, position: Position, ply: i32) -> Option<i32> {
        Some(self.rules.ending(position)?.sign_for(position.side_to_move()) * (WIN - ply))
    }

    fn evaluate(&self, position: Position) -> i32 {
        let (board, weights, empty) =
            (&self.rules.board, self.scoring.weights, self.rules.empty(position));
        let has_tips = weights.double_threat | weights.open_mill | weights.guard != 0;
        let worth = |position: Position| {
            let (own, other) = (position.mover.pieces(), position.opponent.pieces());
            let tips = || {
                let can_open =
                    board.in_mills(own) & board.neighbours(empty).without(board.neighbours(other));
                weights.double_threat * i32::from((board.mill_points(own) & empty).len() > 1)
                    + weights.open_mill * can_open.len() as i32
                    + weights.guard * (board.mill_points(other) & own).len() as i32
            };
            weights.material * position.mover.strength() as i32
                + self.worth_of_lines(own, empty)
                + weights.mobility * board.open_edges(own, empty).count_ones() as i32
                + if has_tips { tips() } else { 0 }
        };
        worth(position) - worth(position.swapped())
    }

    /// Of a side's mills, and of its lines that lack only an empty point.
    #[inline(always)]
    fn worth_of_lines(&self, own: PointSet, empty: PointSet) -> i32 {
        let weights = self.scoring.weights;
        dispatch!(portable, simd => {
            let (mill, two) = (i32x8::splat(simd, weights.mill), i32x8::splat(simd, weights.two));
            let (mut sum, none) = (i32x8::splat(simd, 0), i32x8::splat(simd, 0));
            for &lines in self.lines.as_chunks().0 {
                let gaps = u32x8::load_array(simd, lines) & !own.bits();
                let lacks_at_most_one = (gaps & (gaps - 1) | gaps & !empty.bits()).simd_eq(0);
                sum += lacks_at_most_one.select(gaps.simd_eq(0).select(mill, two), none);
            }
            sum.reduce_sum()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::cpu::Cpu;
    use crate::base::dice::Dice;
    use crate::base::input::Settings;
    use crate::engine::minimax::fast::FastSearch;
    use crate::engine::minimax::{MinimaxSpec, Version};
    use crate::engine::play_randomly;
    use crate::game::{Game, Variant};

    const SETTINGS: [(&str, &[&str]); 8] = [
        ("depth", &["1", "2", "2", "3"]),
        ("quiescence", &["0", "1", "2"]),
        ("shot_ply", &["false", "true"]),
        ("ties", &["first", "random"]),
        ("perspective", &["mover", "mover", "first", "root"]),
        ("mill", &["30", "30", "-7", "9000"]),
        ("guard", &["0", "0", "0", "11"]),
        ("open_mill", &["0", "0", "0", "-5"]),
    ];

    #[test]
    fn the_fast_path_gives_the_plain_results_under_every_combination_of_rules() {
        let of_history = ["repetition", "three_piece_limit", "quiet_limit", "turn_limit"];
        let (mut dice, cpus, mut compared) = (Dice::new(1), Cpu::available(), 0);
        for variant in Variant::combinations(&of_history) {
            let (mut game, resources) = (Game::new(variant), Resources::new(*dice.pick(&cpus)));
            play_randomly(resources.cpu, &mut game, u32::MAX, &mut dice);
            let mut spec = MinimaxSpec::new(Version::V1, 1);
            SETTINGS
                .iter()
                .for_each(|(key, values)| spec.set(key, dice.pick::<&str>(values)).unwrap());
            let (rules, MinimaxSpec { scoring, ties, .. }) = (variant.rules, spec);
            let Some(mut fast) = FastSearch::new(rules, scoring, resources.clone()) else {
                continue;
            };
            let (mut plain, length) =
                (PlainSearch::new(rules, scoring, resources), game.turns().len());
            // Endings are where the rules differ most.
            let anywhere = [(); 6].map(|()| dice.below(length as u32) as usize);
            for turns in anywhere.into_iter().chain(length.saturating_sub(3)..length) {
                let (position, played) = (game.after(turns).position(), game.turns()[turns]);
                let found = (fast.analyse(position, ties), fast.score_of(position, played));
                let due = (plain.analyse(position, ties), plain.score_of(position, played));
                assert_eq!(found, due, "{} in {variant} at {position}", spec.spelling());
                compared += 1;
            }
        }
        assert!(compared > 10_000, "{compared}");
    }
}
