//! Iterative deepening over a principal-variation search.

use std::time::Duration;

use fearless_simd::Simd;

use super::order::{FORCING, Order, RankedTurns};
use super::spec::V3Spec;
use super::transpositions::{Bound, TranspositionTable, WON};
use super::weights::{Heuristic, LaneWeights, V3Weights};
use crate::base::cpu::dispatch;
use crate::base::dice::Dice;
use crate::base::stopwatch::Stopwatch;
use crate::engine::common::clock::TimeLeft;
use crate::engine::common::player::{
    Analysis, DEEPEST, Engine, Focus, Forfeit, Remarks, Scorer, WIN, Window,
};
use crate::engine::common::resources::Resources;
use crate::game::{Game, PointSet, Position, Rules, Turn};

pub type V3 = V3Search<LaneWeights>;

pub struct V3Search<E> {
    spec: V3Spec,
    rules: Rules,
    pub evaluation: E,
    pub focus: Focus,
    resources: Resources,
    table: TranspositionTable,
    order: Order,
    /// The working space of each ply.
    turns: Box<[RankedTurns]>,
    /// The game's positions since its last placement or shot, then those on the way to a node.
    path: Vec<Position>,
    nodes: u64,
    last_node: u64,
    /// What a clock allows for this turn.
    budget: Option<Duration>,
    deadline: Option<(Stopwatch, Duration)>,
    score: i32,
    is_stopped: bool,
}

/// What a search is for. A lone turn needs none, unless its score is wanted.
#[derive(Clone, Copy)]
pub enum Aim {
    Turn,
    Score,
}

#[derive(Clone, Copy)]
struct SearchNode {
    position: Position,
    ply: i32,
    depth: i32,
    /// The turns in a row that led here with no placement or shot.
    quiet: usize,
}

impl V3 {
    pub fn new(spec: &V3Spec, weights: V3Weights, rules: Rules, resources: &Resources) -> Self {
        Self::with(spec, weights.in_lanes(), rules, resources)
    }
}

impl<E: Heuristic> V3Search<E> {
    pub fn with(spec: &V3Spec, evaluation: E, rules: Rules, resources: &Resources) -> Self {
        let plies = DEEPEST as i32 + evaluation.reliance().quiescence;
        let by_depth = spec.depth().map(|depth| 4_u64.saturating_pow(depth + 1));
        let nodes = by_depth.into_iter().chain((spec.nodes > 0).then_some(spec.nodes)).min();
        Self {
            spec: spec.clone(),
            rules,
            evaluation,
            focus: Focus::USUAL,
            resources: resources.clone(),
            table: TranspositionTable::for_nodes(nodes.unwrap_or(u64::MAX)),
            order: Order::new(),
            turns: (0..=plies).map(|_| RankedTurns::default()).collect(),
            path: Vec::new(),
            nodes: 0,
            last_node: 0,
            budget: None,
            deadline: None,
            score: 0,
            is_stopped: false,
        }
    }

    pub fn forget(&mut self) {
        self.table.clear();
        self.order = Order::new();
    }

    /// The turn to play of a game's legal `turns`, and its score.
    pub fn best_turn(&mut self, game: &Game, turns: Vec<Turn>) -> (Turn, i32) {
        self.search_for(Aim::Turn, game, turns)
    }

    /// The best of a game's legal `turns`, and its score.
    pub fn search_for(&mut self, aim: Aim, game: &Game, mut turns: Vec<Turn>) -> (Turn, i32) {
        let limit = (self.spec.ms > 0).then(|| Duration::from_millis(self.spec.ms));
        self.deadline = limit
            .into_iter()
            .chain(self.budget.take())
            .min()
            .map(|time| (Stopwatch::start(), time));
        let nodes = (self.spec.nodes as f64 * self.focus.effort).ceil() as u64;
        self.last_node = if nodes > 0 { self.nodes + nodes } else { u64::MAX };
        self.is_stopped = false;
        self.table.begin_search();
        self.path = game.recent().iter().copied().chain([game.position()]).collect();
        let quiet = game.recent().len();
        let mut root = SearchNode { position: game.position(), ply: 0, depth: 0, quiet };
        let mut score = 0;
        let deepest = match (aim, turns.len()) {
            (Aim::Turn, 1) => 1,
            _ => self.spec.depth().unwrap_or(DEEPEST) as i32,
        };
        // A win is searched a little further, in case a reduced line hides a quicker one.
        while root.depth < deepest && !self.is_stopped && root.depth <= WIN - i32::abs(score) + 2 {
            root.depth += 1;
            // The few other games share one copy of the search, which keeps the build short.
            match !E::PLAYS_ANY_GAME || self.rules.are_classic() {
                true => {
                    dispatch!(self.resources.cpu, simd => self.iterate::<_, true>(simd, root, &mut turns, &mut score))
                }
                false => {
                    dispatch!(portable, simd => self.iterate::<_, false>(simd, root, &mut turns, &mut score))
                }
            }
        }
        (turns[0], score)
    }

    /// Brings the best turn to the front. What was searched before a stop still counts.
    #[inline(always)]
    fn iterate<S: Simd, const CLASSIC: bool>(
        &mut self,
        simd: S,
        root: SearchNode,
        turns: &mut [Turn],
        score: &mut i32,
    ) {
        let mut window = self.focus.window;
        for index in 0..turns.len() {
            let reduction = i32::from(self.spec.reductions && index > 3 && root.depth > 4);
            let reduction = (index > 0).then_some(reduction);
            let value = self.try_turn::<S, CLASSIC>(simd, root, turns[index], reduction, window);
            if self.is_stopped {
                return;
            }
            if value > window.alpha || index == 0 {
                (window, *score) = (window.above(value), value);
                turns[..=index].rotate_right(1);
            }
            if value >= window.beta {
                return;
            }
        }
    }

    /// With a `reduction`, it first asks only whether the turn beats `alpha`, that much less deeply.
    #[inline(always)]
    fn try_turn<S: Simd, const CLASSIC: bool>(
        &mut self,
        simd: S,
        node: SearchNode,
        turn: Turn,
        reduction: Option<i32>,
        window: Window,
    ) -> i32 {
        let quiet = if turn.is_quiet() { node.quiet + 1 } else { 0 };
        let child = SearchNode {
            position: self.rules::<CLASSIC>().after(node.position, turn),
            ply: node.ply + 1,
            depth: node.depth - 1,
            quiet,
        };
        if let Some(reduction) = reduction {
            let Window { alpha, beta } = window;
            let narrow = Window { alpha, beta: alpha + 1 };
            let reduced = SearchNode { depth: child.depth - reduction, ..child };
            let mut score = -self.search::<S, CLASSIC>(simd, reduced, -narrow);
            if score > alpha && reduction > 0 {
                score = -self.search::<S, CLASSIC>(simd, child, -narrow);
            }
            if score <= alpha || score >= beta {
                return score;
            }
        }
        -self.search::<S, CLASSIC>(simd, child, -window)
    }

    #[inline(always)]
    fn search<S: Simd, const CLASSIC: bool>(
        &mut self,
        simd: S,
        node: SearchNode,
        window: Window,
    ) -> i32 {
        simd.vectorize(
            #[inline(always)]
            move || {
                self.count_node();
                if let Some(outcome) = self.rules::<CLASSIC>().ending(node.position) {
                    return outcome.sign_for(node.position.side_to_move()) * (WIN - node.ply);
                }
                if self.is_stopped || self.is_drawn(node) {
                    return 0;
                }
                if node.depth <= 0 {
                    return self.shots::<S, CLASSIC>(simd, node, window);
                }
                self.path.push(node.position);
                let score = self.all_turns::<S, CLASSIC>(simd, node, window);
                self.path.pop();
                score
            },
        )
    }

    #[inline(always)]
    fn rules<const CLASSIC: bool>(&self) -> Rules {
        if CLASSIC { self.rules.as_classic() } else { self.rules }
    }

    #[inline(always)]
    fn list_turns<const CLASSIC: bool>(&mut self, node: SearchNode, only_shots: bool) {
        let rules = self.rules::<CLASSIC>();
        let turns = &mut self.turns[node.ply as usize];
        turns.list(&rules, node.position, only_shots);
        // Higher up, the evaluation ranks them.
        if node.depth < self.evaluation.reliance().orders_from {
            self.order.rank(&rules, node.position, node.ply, turns);
        }
    }

    #[inline(always)]
    fn count_node(&mut self) {
        self.nodes += 1;
        let is_late = || {
            self.resources.is_halted()
                || self.deadline.is_some_and(|(watch, time)| watch.elapsed() >= time)
        };
        self.is_stopped |= self.nodes >= self.last_node
            || self.nodes.is_multiple_of(self.evaluation.reliance().nodes_between_looks)
                && is_late();
    }

    /// One repetition counts as a draw: whoever chose it can choose it again.
    #[inline(always)]
    fn is_drawn(&self, node: SearchNode) -> bool {
        let is_repeated = || {
            let mut earlier = self.path.iter().rev().take(node.quiet).skip(3).step_by(2);
            earlier.any(|&position| position == node.position)
        };
        self.spec.history
            && node.quiet > 0
            && (node.quiet >= self.rules.quiet_limit_at(node.position)
                || self.rules.repetition && node.quiet > 3 && is_repeated())
    }

    /// Beyond the last turn, the side to move settles for the evaluation or shoots.
    #[inline(always)]
    fn shots<S: Simd, const CLASSIC: bool>(
        &mut self,
        simd: S,
        node: SearchNode,
        window: Window,
    ) -> i32 {
        let mut best = self.evaluation.evaluate(simd, &self.rules::<CLASSIC>(), node.position);
        if best >= window.beta
            || node.depth <= -self.evaluation.reliance().quiescence
            || self.rules::<CLASSIC>().mill_targets(node.position).is_empty()
        {
            return best;
        }
        self.list_turns::<CLASSIC>(node, true);
        while best < window.beta
            && let Some((_, points)) = self.turns[node.ply as usize].take_best()
        {
            let turn = node.position.turn_changing(points);
            best =
                best.max(self.try_turn::<S, CLASSIC>(simd, node, turn, None, window.above(best)));
        }
        best
    }

    #[inline(always)]
    fn all_turns<S: Simd, const CLASSIC: bool>(
        &mut self,
        simd: S,
        node: SearchNode,
        window: Window,
    ) -> i32 {
        let SearchNode { position, ply, depth, .. } = node;
        let Window { alpha, beta } = window;
        if self.rules::<CLASSIC>().must_pass(position) {
            return self.try_turn::<S, CLASSIC>(simd, node, Turn::PASS, None, window);
        }
        let (is_principal, mut guess) = (beta - alpha > 1, PointSet::EMPTY);
        if let Some((entry, score)) = self.table.get(position, ply) {
            let settles =
                entry.bound == Bound::Exact || (entry.bound == Bound::Lower) == (score >= beta);
            if !is_principal && i32::from(entry.depth) >= depth && settles {
                return score;
            }
            guess = entry.best;
        }
        let reliance = self.evaluation.reliance();
        if self.spec.pruning && !is_principal && depth <= reliance.prunes_up_to && beta.abs() < WON
        {
            let standing = self.evaluation.evaluate(simd, &self.rules::<CLASSIC>(), position);
            if standing - reliance.safe_lead - reliance.safe_lead_a_turn * depth >= beta {
                return standing;
            }
        }

        let (mut best, mut best_points, mut tried) = (-WIN, PointSet::EMPTY, 0_u32);
        // The first few quiet turns that failed.
        let (mut in_vain, mut failures) = ([PointSet::EMPTY; 16], 0);
        let mut next = Some((FORCING, guess)).filter(|_| {
            !guess.is_empty()
                && self.rules::<CLASSIC>().allows(position, position.turn_changing(guess))
        });
        let mut is_listed = false;
        loop {
            if next.is_none() && !std::mem::replace(&mut is_listed, true) {
                self.list_turns::<CLASSIC>(node, false);
                for points in self.turns[ply as usize].points() {
                    self.evaluation.expect(simd, position.after_changing(points));
                }
                if depth >= reliance.orders_from {
                    self.rank_by_evaluation::<S, CLASSIC>(simd, node);
                }
                if depth > 1 {
                    for points in self.turns[ply as usize].points() {
                        self.table.prefetch(simd, position.after_changing(points));
                    }
                }
            }
            let is_guess = next.is_some();
            let taken = if is_guess { next.take() } else { self.turns[ply as usize].take_best() };
            let Some((rank, points)) = taken else { break };
            if points == guess && !is_guess {
                continue;
            }
            let (turn, bar) = (position.turn_changing(points), alpha.max(best));
            let is_late = self.spec.reductions && rank < FORCING && depth >= 3 && tried >= 2;
            let mut reduction = if is_late { reduction(depth, tried, is_principal) } else { 0 };
            if depth >= reliance.orders_from && tried > 0 {
                reduction = (reduction + (bar - rank).max(0) / reliance.gap_a_turn).min(depth - 1);
            }
            let reduction = (tried > 0).then_some(reduction);
            let score =
                self.try_turn::<S, CLASSIC>(simd, node, turn, reduction, window.above(best));
            if self.is_stopped {
                return 0;
            }
            (best, tried) = (best.max(score), tried + 1);
            if score > bar {
                best_points = points;
            }
            if score >= beta && turn.shot().is_none() {
                self.order.learn(position, ply, depth, points, true);
                for &points in &in_vain[..failures] {
                    self.order.learn(position, ply, depth, points, false);
                }
            }
            if score >= beta {
                break;
            }
            if turn.shot().is_none() && failures < in_vain.len() {
                (in_vain[failures], failures) = (points, failures + 1);
            }
        }
        let bound = match best {
            _ if best >= beta => Bound::Lower,
            _ if best <= alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        self.table.put(position, ply, depth, best, bound, best_points);
        best
    }

    #[inline(always)]
    fn rank_by_evaluation<S: Simd, const CLASSIC: bool>(&mut self, simd: S, node: SearchNode) {
        let rules = self.rules::<CLASSIC>();
        for (rank, points) in self.turns[node.ply as usize].each() {
            let after = rules.after(node.position, node.position.turn_changing(*points));
            *rank = match rules.ending(after) {
                Some(outcome) => outcome.sign_for(node.position.side_to_move()) * WON,
                None => -self.evaluation.evaluate(simd, &rules, after),
            };
        }
    }

    /// Where the best turns of the last search lead, as far as it remembers them.
    pub fn end_of_line(&self, position: Position, first: Turn) -> Position {
        let next = |&position: &Position| {
            let best = self.table.get(position, 0)?.0.best;
            let turn = Some(position.turn_changing(best)).filter(|_| !best.is_empty())?;
            self.rules.allows(position, turn).then(|| self.rules.after(position, turn))
        };
        let line = std::iter::successors(Some(self.rules.after(position, first)), next);
        line.take(DEEPEST as usize).last().unwrap_or(position)
    }
}

impl Scorer for V3 {
    fn analyse(&mut self, game: &Game) -> Analysis {
        let (turn, score) = self.best_of(game, game.legal_turns());
        Analysis::new(score, vec![turn])
    }

    fn score_of(&mut self, game: &Game, turn: Turn) -> i32 {
        self.best_of(game, vec![turn]).1
    }

    fn best_of(&mut self, game: &Game, turns: Vec<Turn>) -> (Turn, i32) {
        self.search_for(Aim::Score, game, turns)
    }
}

impl<E: Heuristic> Engine for V3Search<E> {
    fn new_game(&mut self) {
        self.forget();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        // Of equally good turns the first is played, so their order is what varies the games.
        let mut turns = game.legal_turns();
        dice.shuffle(&mut turns);
        let (turn, score) = self.best_turn(game, turns);
        self.score = score;
        Ok(turn)
    }

    fn watch_clock(&mut self, time: TimeLeft) {
        self.budget = Some(time.budget());
    }

    fn remarks(&self) -> Remarks {
        Remarks { score: Some(self.score.into()), ..Remarks::default() }
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }
}

/// Grows with the logarithms of the depth and of the turns already tried, and leaves one turn.
#[inline(always)]
fn reduction(depth: i32, tried: u32, is_principal: bool) -> i32 {
    let product = (depth.ilog2() * (tried + 1).ilog2()) as i32;
    (1 + product / 3 - i32::from(is_principal)).min(depth - 2)
}
