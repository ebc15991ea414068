//! v1 and v2 as they are defined: a minimax, which may use a textbook's alpha-beta cut-offs.

use super::{Position, Rules, Turn};

const INFINITY: i32 = 10_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Search {
    pub depth: u32,
    pub quiescence: u32,
    pub shot_ply: bool,
    /// Material, mills, twos, mobility, and the tips: a double threat, mills to open, and guards.
    pub weights: [i32; 7],
    /// `mover`, `first` or `root`.
    pub perspective: &'static str,
    pub alpha_beta: bool,
}

impl Search {
    /// The score and every best turn, in alphabetical order.
    pub fn analyse(&self, rules: &Rules, position: &Position) -> (i32, Vec<Turn>) {
        let (mut score, mut best) = (-INFINITY, Vec::new());
        for turn in self.likely_first(rules, position, self.depth, 0) {
            let next = rules.after(position, turn);
            let depth = self.depth_after(self.depth, turn);
            let value =
                -self.negamax(rules, &next, [depth, self.quiescence, 1], -INFINITY, 1 - score);
            if value > score {
                (score, best) = (value, Vec::new());
            }
            best.extend((value == score).then_some(turn));
        }
        best.sort_by_key(Turn::to_string);
        (score, best)
    }

    /// The order changes no score, but a good one lets alpha-beta cut more.
    fn likely_first(&self, rules: &Rules, position: &Position, depth: u32, ply: u32) -> Vec<Turn> {
        let mut turns = shots_first(rules.turns(position));
        if self.alpha_beta && depth > 2 {
            turns.sort_by_cached_key(|&turn| {
                let shallow = [self.depth_after(depth, turn) % 2, 0, ply + 1];
                self.negamax(rules, &rules.after(position, turn), shallow, -INFINITY, INFINITY)
            });
        }
        turns
    }

    fn depth_after(&self, depth: u32, turn: Turn) -> u32 {
        depth.saturating_sub(if self.shot_ply && turn.shot.is_some() { 2 } else { 1 })
    }

    fn negamax(
        &self,
        rules: &Rules,
        position: &Position,
        [depth, extra, ply]: [u32; 3],
        alpha: i32,
        beta: i32,
    ) -> i32 {
        match rules.shown_ending(position) {
            Some((None, _)) => return 0,
            Some((Some(side), _)) if side == position.mover => return 100_000 - ply as i32,
            Some(_) => return ply as i32 - 100_000,
            None => {}
        }
        let sign = match self.perspective {
            "first" if position.mover == 1 => -1,
            "root" if ply % 2 == 1 => -1,
            _ => 1,
        };
        let mut best = if depth == 0 { sign * self.evaluate(rules, position) } else { -INFINITY };
        let is_cut = |best: i32| self.alpha_beta && best >= beta;
        if depth == 0 && extra == 0 || is_cut(best) {
            return best;
        }
        for turn in self.likely_first(rules, position, depth, ply) {
            if is_cut(best) || depth == 0 && turn.shot.is_none() {
                break;
            }
            let below = [self.depth_after(depth, turn), extra - u32::from(depth == 0), ply + 1];
            let next = rules.after(position, turn);
            best = best.max(-self.negamax(rules, &next, below, -beta, -alpha.max(best)));
        }
        best
    }

    fn evaluate(&self, rules: &Rules, position: &Position) -> i32 {
        let sum = |side: usize| {
            let count = |points: &[usize], owner| {
                points.iter().filter(|&&p| position.board[p] == owner).count()
            };
            let lines = |own, empty| {
                let fits = |line: &&[usize; 3]| {
                    count(*line, Some(side)) == own && count(*line, None) == empty
                };
                rules.mills.iter().filter(fits).count()
            };
            let mobility = position.pieces(side).map(|p| count(&rules.neighbours[p], None)).sum();
            let has = |point: usize, owner| count(&rules.neighbours[point], owner) > 0;
            let has_two = |point: usize, owner: usize| {
                let others = |line: &[usize; 3]| count(line, Some(owner)) == 2;
                rules.mills.iter().any(|line| line.contains(&point) && others(line))
            };
            let tips = if self.weights[4..] == [0; 3] {
                [0; 3]
            } else {
                let threats = (0..25).filter(|&p| position.board[p].is_none() && has_two(p, side));
                let can_open = |&p: &usize| {
                    rules.in_mill(&position.board, p) && has(p, None) && !has(p, Some(1 - side))
                };
                let guards = position.pieces(side).filter(|&p| has_two(p, 1 - side));
                [
                    usize::from(threats.count() > 1),
                    position.pieces(side).filter(can_open).count(),
                    guards.count(),
                ]
            };
            let usual = [
                position.on_board(side) + position.hands[side],
                lines(3, 0),
                lines(2, 1),
                mobility,
            ];
            let features = usual.iter().chain(&tips);
            features.zip(self.weights).map(|(&count, weight)| count as i32 * weight).sum::<i32>()
        };
        sum(position.mover) - sum(1 - position.mover)
    }
}

fn shots_first(mut turns: Vec<Turn>) -> Vec<Turn> {
    turns.sort_by_key(|turn| turn.shot.is_none());
    turns
}
