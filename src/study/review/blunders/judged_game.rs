//! One game as the tables see it, and what it adds to each ratio.

use std::cmp::Ordering;

use itertools::{chain, iproduct};
use rayon::prelude::*;

use super::course::{Course, CourseMetric, Milestone};
use super::rates::{BlunderMetric, BlunderSample, STAKES};
use crate::base::error::Result;
use crate::game::{Position, Side, Turn};
use crate::solve::Tablebase;
use crate::study::review::played::PlayedGame;
use crate::study::review::trial::TurnValues;

/// What is measured in the games, beyond the rates over all their turns.
#[derive(Clone, Copy)]
pub struct Extras {
    pub phases: bool,
    pub course: bool,
}

#[derive(Clone, Copy)]
pub enum Ratio {
    /// Of engine `b` or else of `a`, at one of the [`STAKES`].
    Blunders {
        is_b: bool,
        stake: usize,
        source: BlunderSample,
    },
    /// Counted once a game, where the tables hold the position after its opening.
    Opening(BlunderMetric),
    Course(Milestone),
}

impl Extras {
    pub fn ratios(self) -> Vec<Ratio> {
        let blunders = |source| {
            let each = iproduct!([false, true], 0..STAKES.len());
            each.map(move |(is_b, stake)| Ratio::Blunders { is_b, stake, source })
        };
        chain!(
            blunders(BlunderSample::Games),
            BlunderMetric::OF_GAMES.map(Ratio::Opening),
            BlunderSample::PHASES.into_iter().filter(|_| self.phases).flat_map(blunders),
            CourseMetric::milestones().filter(|_| self.course).map(Ratio::Course),
        )
        .collect()
    }
}

/// A turn at which a blunder was possible.
struct Chance {
    is_b: bool,
    stake: usize,
    phase: BlunderSample,
    is_blunder: bool,
}

pub struct JudgedGame {
    chances: Vec<Chance>,
    /// Who wins with perfect play after the opening, if the tables tell.
    due: Option<Option<Side>>,
    course: Course,
}

impl JudgedGame {
    /// Works on the threads of the current pool. `side_of_b` is `None` if one engine plays both.
    pub fn new(
        game: &PlayedGame,
        side_of_b: Option<Side>,
        tables: &Tablebase,
        extras: Extras,
    ) -> Result<Self> {
        let chance = |&(position, turn): &(Position, Turn)| {
            Ok(TurnValues::at(tables, position)?.and_then(|trial| {
                Some(Chance {
                    is_b: side_of_b == Some(position.side_to_move()),
                    stake: trial.stake()?,
                    phase: BlunderSample::PHASES[tables.variant.rules.phase(position) as usize],
                    is_blunder: trial.is_blunder(turn),
                })
            }))
        };
        let own = game.own_turns();
        let chances: Vec<_> = own.par_iter().map(chance).collect::<Result<_>>()?;
        let due = own.first().map_or(Ok(None), |&(position, _)| holder(tables, position))?;
        let positions = chain(game.turns.iter().map(|turn| turn.0), [game.game.position()]);
        let holders = positions
            .filter(|_| extras.course)
            .map(|position| holder(tables, position)?.ok_or_else(|| tables.out_of_reach(position)));
        let holders = holders.collect::<Result<_>>()?;
        let course = Course { holders, opening: game.opening, winner: game.result.flatten() };
        Ok(Self { chances: chances.into_iter().flatten().collect(), due, course })
    }

    /// What it adds to the top and the bottom of a ratio.
    pub fn counts(&self, ratio: Ratio) -> [u64; 2] {
        let once = |value: Option<u64>| value.map_or([0, 0], |value| [value, 1]);
        match ratio {
            Ratio::Blunders { is_b, stake, source } => {
                let is_in = |phase| source == BlunderSample::Games || source == phase;
                let own = self.chances.iter().filter(|it| (it.is_b, it.stake) == (is_b, stake));
                own.filter(|it| is_in(it.phase))
                    .fold([0, 0], |[x, m], it| [x + u64::from(it.is_blunder), m + 1])
            }
            Ratio::Opening(metric) => once(self.due.map(|due| {
                u64::from(match metric {
                    BlunderMetric::TrueFirstWin => due == Some(Side::First),
                    BlunderMetric::TrueDraw => due.is_none(),
                    BlunderMetric::TrueSecondWin => due == Some(Side::Second),
                    _ => due != self.course.winner,
                })
            })),
            Ratio::Course(milestone) => once(self.course.measure(milestone)),
        }
    }
}

/// Who wins with perfect play. The outer `None` is for where the tables do not reach.
fn holder(tables: &Tablebase, position: Position) -> Result<Option<Option<Side>>> {
    let mover = position.side_to_move();
    Ok(tables.value(position)?.map(|value| match value.result() {
        Ordering::Greater => Some(mover),
        Ordering::Equal => None,
        Ordering::Less => Some(!mover),
    }))
}
