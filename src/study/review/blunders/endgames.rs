//! The same random endgames for every engine, so that only the engine differs.

use itertools::Itertools;
use rayon::prelude::*;

use crate::base::dice::{Dice, Key};
use crate::base::error::Result;
use crate::base::error::bad_input;
use crate::base::input::Named;
use crate::base::progress::Progress;
use crate::engine::{LoadedSpec, Resources};
use crate::game::{Game, Position, Variant};
use crate::solve::{Sector, Tablebase};
use crate::stats::{
    COMPARISON_GROUPS, Design, Inference, IntervalEstimate, Moments, Quantity, Sample,
};
use crate::study::review::judging::{STAKES, TurnValues};

/// If so many positions in a row put nothing at stake, the tables are taken to have none that do.
const MOST_DRAWS: usize = 100_000;

pub struct EndgameSample {
    variant: Variant,
    seed: u64,
    /// For each of the [`STAKES`].
    positions: [Vec<(Position, TurnValues)>; 2],
}

impl EndgameSample {
    /// Draws a solved endgame's piece counts and then its points, until the stake is the one wanted.
    pub fn draw(variant: Variant, tables: &Tablebase, count: u64, seed: u64) -> Result<Self> {
        let sectors = Sector::all(&variant.rules).into_iter();
        let sectors = sectors.filter(|&s| s.in_hand() == 0 && tables.reaches(s)).collect_vec();
        let mut positions = [Vec::new(), Vec::new()];
        for (stake, of_stake) in positions.iter_mut().enumerate().filter(|_| !sectors.is_empty()) {
            let (mut dice, mut misses) = (Key::new(seed, STAKES[stake].name()).stream(0), 0);
            while (of_stake.len() as u64) < count && misses < MOST_DRAWS {
                let position = random_position(&variant, *dice.pick(&sectors), &mut dice);
                let values = TurnValues::at(tables, position)?
                    .filter(|values| values.stake() == Some(STAKES[stake]));
                misses = if values.is_some() { 0 } else { misses + 1 };
                of_stake.extend(values.map(|values| (position, values)));
            }
        }
        Ok(Self { variant, seed, positions })
    }

    pub fn len(&self) -> usize {
        self.positions.iter().map(Vec::len).sum()
    }

    /// An engine's blunders at each stake, grouped to be compared with another's.
    pub fn blunders_of(
        &self,
        spec: &LoadedSpec,
        resources: &Resources,
        progress: &dyn Progress,
    ) -> Result<[Sample; 2]> {
        let key = Key::new(self.seed, &format!("endgames of {spec}"));
        let [wins, draws] = [0, 1].map(|stake| {
            let group = |group: usize| {
                let (mut engine, mut sums) =
                    (spec.build(&self.variant, resources), Moments::default());
                let own = self.positions[stake]
                    .iter()
                    .enumerate()
                    .skip(group)
                    .step_by(COMPARISON_GROUPS as usize);
                for (number, (position, values)) in own {
                    engine.new_game();
                    let game = Game::from_position(self.variant, *position);
                    let turn = engine.choose(&game, &mut key.stream((2 * number + stake) as u64));
                    let turn = turn.map_err(|why| {
                        bad_input!(
                            "it gives no turn for {position}, which would pass for a blunder: {why}"
                        )
                    })?;
                    sums.add(values.is_blunder(turn).into(), 1, 1);
                    progress.advance(1);
                }
                Ok(sums)
            };
            let groups = (0..COMPARISON_GROUPS as usize)
                .into_par_iter()
                .map(group)
                .collect::<Result<_>>()?;
            Ok(Sample { quantity: Quantity::Rate, design: Design::Paired, groups })
        });
        Ok([wins?, draws?])
    }

    /// Taken by itself, a sample is a fixed number of independent trials.
    pub fn estimate(sample: &Sample, inference: Inference) -> IntervalEstimate {
        let sample = Sample { design: Design::Independent, ..sample.clone() };
        sample.estimate(Inference { sequential: false, ..inference })
    }
}

fn random_position(variant: &Variant, sector: Sector, dice: &mut Dice) -> Position {
    let mut points = variant.rules.board.points.iter().collect_vec();
    dice.shuffle(&mut points);
    let first = |count: u32| points[..count as usize].iter().copied().collect();
    sector.position(first(sector.on_board()), first(sector.pieces[0]))
}
