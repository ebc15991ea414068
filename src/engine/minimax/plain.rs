//! The search as it is defined: alpha-beta over the legal turns, for any rules.

use fearless_simd::Simd;

use super::node::{Best, FULL_WINDOW, INFINITY, Node};
use super::plain_evaluation::PlainEvaluation;
use super::spec::{Scoring, Ties};
use super::transpositions::Transpositions;
use crate::base::cpu::dispatch;
use crate::engine::common::player::{Analysis, WIN, Window};
use crate::engine::common::resources::Resources;
use crate::game::{PointSet, Position, Rules, Side, Turn};

pub struct PlainSearch {
    rules: Rules,
    scoring: Scoring,
    evaluation: PlainEvaluation,
    resources: Resources,
    /// Who searches, on which the evaluation depends under a sign slip.
    root: Side,
    /// Those of each node on the way to this one, as their ranks and the points that they change.
    turns: Vec<(i32, PointSet)>,
    /// The turn that last cut each ply short.
    refuters: Vec<PointSet>,
    transpositions: Transpositions,
    pub nodes: u64,
}

impl PlainSearch {
    pub fn new(rules: Rules, scoring: Scoring, resources: Resources) -> Self {
        Self {
            rules,
            scoring,
            evaluation: PlainEvaluation::new(rules.board, scoring.weights),
            resources,
            root: Side::First,
            turns: Vec::new(),
            refuters: vec![PointSet::EMPTY; (scoring.depth + scoring.quiescence) as usize],
            transpositions: Transpositions::for_depth(scoring.depth),
            nodes: 0,
        }
    }

    /// The exact score of a position, and in alphabetical order the best turns that `ties` may choose.
    pub fn analyse(&mut self, position: Position, ties: Ties) -> Analysis {
        let (mut score, mut best) = (1 - INFINITY, Vec::new());
        let root = Node { position, ply: 0, depth: self.scoring.depth };
        if let Some(score) = self.final_score(root) {
            return Analysis::new(score, best);
        }
        let guess = self.transpositions.get(root).turn;
        let mut turns = self.rules.turns(position);
        turns.sort_by_cached_key(|&turn| {
            let after = self.rules.after(position, turn);
            let evaluation = dispatch!(portable, simd => self.evaluation.score(simd, after));
            (turn != position.turn_changing(guess), evaluation)
        });
        for turn in turns {
            // Most turns are worse or as good, which the narrowest window shows soonest.
            let beta = if best.is_empty() { INFINITY } else { score + 1 };
            let mut own = self.score_within(position, turn, Window { alpha: score - 1, beta });
            if own >= beta {
                own = self.score_within(position, turn, FULL_WINDOW.above(own - 1));
            }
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
        self.score_within(position, turn, FULL_WINDOW)
    }

    fn score_within(&mut self, position: Position, turn: Turn, window: Window) -> i32 {
        self.root = position.side_to_move();
        let root = Node { position, ply: 0, depth: self.scoring.depth };
        dispatch!(self.resources.cpu, simd => self.score_after(simd, root, turn, self.scoring.quiescence, window))
    }

    /// A leaf may search so many `extra_shots`.
    #[inline(always)]
    fn score_after<S: Simd>(
        &mut self,
        simd: S,
        node: Node,
        turn: Turn,
        extra_shots: u32,
        window: Window,
    ) -> i32 {
        let cost = 1 + u32::from(self.scoring.shot_ply && turn.shot().is_some());
        let (position, depth) =
            (self.rules.after(node.position, turn), node.depth.saturating_sub(cost));
        let extra_shots = extra_shots - u32::from(node.depth == 0);
        -self.negamax(simd, Node { position, ply: node.ply + 1, depth }, extra_shots, -window)
    }

    #[inline(always)]
    fn negamax<S: Simd>(&mut self, simd: S, node: Node, extra_shots: u32, window: Window) -> i32 {
        if let Some(score) = self.final_score(node) {
            return score;
        }
        if node.depth > 0 {
            let known = self.transpositions.get(node);
            if let Some(best) = known.settles(window) {
                return best.score;
            }
            let start = Best { score: -INFINITY, turn: known.turn };
            let best = self.best_turn(simd, node, extra_shots, start, window);
            self.transpositions.put(known.narrowed(best, window));
            return best.score;
        }
        // At a leaf the side to move may settle for the evaluation, or shoot.
        let flips = self.scoring.perspective.flips(self.root, node.position.side_to_move());
        let standing = self.evaluation.score(simd, node.position) * if flips { -1 } else { 1 };
        match standing >= window.beta || extra_shots == 0 {
            true => standing,
            false => {
                self.best_turn(simd, node, extra_shots, Best::without_turn(standing), window).score
            }
        }
    }

    /// Raises `best`, whose turn is a guess.
    #[inline(always)]
    fn best_turn<S: Simd>(
        &mut self,
        simd: S,
        node: Node,
        extra_shots: u32,
        mut best: Best,
        window: Window,
    ) -> Best {
        simd.vectorize(
            #[inline(always)]
            move || {
                if self.resources.is_halted() {
                    return Best::without_turn(0);
                }
                self.nodes += 1;
                let Node { position, ply, depth } = node;
                let guess =
                    if best.turn.is_empty() { self.refuters[ply as usize] } else { best.turn };
                let (start, mut is_listed) = (self.turns.len(), false);
                let has_guess = (depth > 0 || guess.intersects(position.opponent.pieces()))
                    && self.rules.allows_changing(position, guess);
                if has_guess {
                    self.turns.push((0, guess));
                }
                loop {
                    if self.turns.len() == start && !std::mem::replace(&mut is_listed, true) {
                        self.list(simd, node, if has_guess { guess } else { PointSet::ANYWHERE });
                    }
                    let Some((_, points)) = self.turns[start..].last().copied() else {
                        return best;
                    };
                    self.turns.pop();
                    let window = window.above(best.score);
                    let score = self.score_after(
                        simd,
                        node,
                        position.turn_changing(points),
                        extra_shots,
                        window,
                    );
                    best.score = best.score.max(score);
                    if score > window.alpha {
                        best.turn = points;
                    }
                    if score >= window.beta {
                        self.refuters[ply as usize] = points;
                        self.turns.truncate(start);
                        return best;
                    }
                }
            },
        )
    }

    /// Adds the turns of a node to the list, the most promising last. Near the leaves, those are the mills.
    #[inline(always)]
    fn list<S: Simd>(&mut self, simd: S, Node { position, depth, .. }: Node, tried: PointSet) {
        let Self { rules, turns, evaluation, .. } = self;
        let start = turns.len();
        rules.each_turn(position, depth == 0, &mut |points| {
            if points != tried {
                turns.push((0, points))
            }
        });
        if depth > 1 {
            for (rank, points) in &mut turns[start..] {
                *rank = -evaluation.score(simd, position.after_changing(*points));
            }
            turns[start..].sort_unstable_by_key(|turn| turn.0);
        } else {
            turns[start..].reverse();
        }
    }

    #[inline(always)]
    fn final_score(&self, Node { position, ply, .. }: Node) -> Option<i32> {
        Some(self.rules.ending(position)?.sign_for(position.side_to_move()) * (WIN - ply as i32))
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
