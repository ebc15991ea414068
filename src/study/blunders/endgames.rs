//! The same random endgames for every engine, so that only the engine differs.

use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;

use super::{GROUPS, METRICS, Trial};
use crate::cpu::bits_of;
use crate::dice::{Dice, Key};
use crate::engine::{EngineSpec, Resources};
use crate::error::Result;
use crate::game::{Game, Position, Variant};
use crate::solve::{Sector, Tables};
use crate::stats::{Design, Estimate, Inference, Moments, Quantity, Sample};

/// If so many positions in a row put nothing at stake, the tables are taken to have none that do.
const MOST_DRAWS: usize = 100_000;

pub struct Exam {
    variant: Variant,
    seed: u64,
    /// For each of the `METRICS`.
    papers: [Vec<(Position, Trial)>; 2],
}

impl Exam {
    /// Draws a solved endgame's piece counts and then its points, until the stake is the one wanted.
    pub fn draw(variant: Variant, tables: &Tables, positions: u64, seed: u64) -> Result<Self> {
        let sectors = Sector::all(&variant.rules).into_iter();
        let sectors = sectors.filter(|&s| s.in_hand() == 0 && tables.has(s)).collect_vec();
        let mut papers = [Vec::new(), Vec::new()];
        for (stake, paper) in papers.iter_mut().enumerate().filter(|_| !sectors.is_empty()) {
            let (mut dice, mut misses) = (Key::new(seed, METRICS[stake]).stream(0), 0);
            while (paper.len() as u64) < positions && misses < MOST_DRAWS {
                let position = random_position(&variant, *dice.pick(&sectors), &mut dice);
                let trial = Trial::at(tables, position)?.filter(|trial| trial.stake == stake);
                misses = if trial.is_some() { 0 } else { misses + 1 };
                paper.extend(trial.map(|trial| (position, trial)));
            }
        }
        Ok(Self { variant, seed, papers })
    }

    pub fn len(&self) -> usize {
        self.papers.iter().map(Vec::len).sum()
    }

    /// An engine's blunders in each paper, grouped to be compared with another's.
    pub fn sit(&self, spec: &EngineSpec, resources: &Resources, bar: &ProgressBar) -> [Sample; 2] {
        let key = Key::new(self.seed, &format!("endgames of {spec}"));
        [0, 1].map(|stake| {
            let group = |group: usize| {
                let (mut engine, mut sums) =
                    (spec.build(&self.variant, resources), Moments::default());
                let own =
                    self.papers[stake].iter().enumerate().skip(group).step_by(GROUPS as usize);
                for (number, (position, trial)) in own {
                    engine.new_game();
                    let game = Game::from_position(self.variant, *position);
                    let turn = engine.choose(&game, &mut key.stream((2 * number + stake) as u64));
                    sums.add(turn.map_or(true, |turn| trial.blunders.contains(&turn)).into(), 1, 1);
                    bar.inc(1);
                }
                sums
            };
            let groups = (0..GROUPS as usize).into_par_iter().map(group).collect();
            Sample { quantity: Quantity::Rate, design: Design::Paired, groups }
        })
    }

    /// Taken by itself, a paper is a fixed number of independent trials.
    pub fn estimate(sample: &Sample, inference: Inference) -> Estimate {
        let sample = Sample { design: Design::Independent, ..sample.clone() };
        sample.estimate(Inference { sequential: false, ..inference })
    }
}

fn random_position(variant: &Variant, sector: Sector, dice: &mut Dice) -> Position {
    let mut points = bits_of(variant.rules.board.points).collect_vec();
    dice.shuffle(&mut points);
    let first = |count: u32| points[..count as usize].iter().sum();
    sector.position(first(sector.on_board()), first(sector.pieces[0]))
}
