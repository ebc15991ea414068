//! The branching factor by turn, from replaying a cell's games.

use crate::experiment::definition::CellInfo;
use crate::game::{Position, Rules, Turn};
use crate::stats::{
    COMPARISON_GROUPS, Design, Inference, IntervalEstimate, Moments, Quantity, Sample,
};

/// Later turns are not counted.
const TURNS: usize = 200;

pub struct Branching {
    rules: Rules,
    design: Design,
    openings: u64,
    /// By turn, then by group.
    sums: Vec<Vec<Moments>>,
}

impl Branching {
    /// `None` for a variant that is not known.
    pub fn new(cell: &CellInfo) -> Option<Self> {
        let rules = cell.variant.meaning()?.rules;
        let openings = cell.openings.unwrap_or(1);
        Some(Self { rules, design: cell.design, openings, sums: Vec::new() })
    }

    pub fn add(&mut self, pair: u64, start: Option<Position>, games: &[&[Turn]]) {
        let mut counts = [(0, 0); TURNS];
        for turns in games {
            let mut position = start.unwrap_or(self.rules.start());
            for (&turn, (legal, games)) in turns.iter().zip(&mut counts) {
                if !self.rules.allows(position, turn) {
                    break;
                }
                *legal += self.rules.perft(position, 1);
                *games += 1;
                position = self.rules.after(position, turn);
            }
        }
        let group = (pair % self.openings % COMPARISON_GROUPS) as usize;
        for (turn, (legal, games)) in counts.into_iter().take_while(|c| c.1 > 0).enumerate() {
            if turn == self.sums.len() {
                self.sums
                    .push(vec![Moments::default(); self.openings.min(COMPARISON_GROUPS) as usize]);
            }
            self.sums[turn][group].add(legal, games, 1);
        }
    }

    pub fn estimates(self, inference: Inference, is_random: bool) -> Vec<IntervalEstimate> {
        let design = if is_random { self.design } else { Design::Deterministic };
        let sample = |groups| Sample { quantity: Quantity::Mean, design, groups };
        self.sums.into_iter().map(|groups| sample(groups).estimate(inference)).collect()
    }
}
