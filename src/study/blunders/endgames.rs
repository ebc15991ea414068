//! The same random endgames for every engine, so that only the engine differs.

use itertools::Itertools;

use crate::base::dice::{Dice, Key};
use crate::base::error::Result;
use crate::base::input::Named;
use crate::engine::LoadedSpec;
use crate::game::{Position, Variant};
use crate::run::store::Journal;
use crate::run::tournament::{Runner, Steps};
use crate::solve::{Sector, Tablebase};
use crate::stats::{COMPARISON_GROUPS, Design, Moments, Quantity, Sample};
use crate::study::exam::{Examiner, Question};
use crate::study::review::judging::{BlunderMetric, STAKES, TurnValues};

/// If so many positions in a row put nothing at stake, the tables are taken to have none that do.
const MOST_DRAWS: usize = 100_000;

/// Endgames that are all won, or all drawn.
pub struct Endgames {
    pub stake: BlunderMetric,
    pub questions: Vec<Question>,
    variant: Variant,
    seed: u64,
}

impl Endgames {
    /// Draws a solved endgame's piece counts and then its points, until the stake is the one wanted.
    pub fn draw(
        variant: Variant,
        tables: &Tablebase,
        stake: BlunderMetric,
        count: u64,
        seed: u64,
    ) -> Result<Self> {
        let mut sectors = Sector::all(&variant.rules);
        sectors.retain(|&sector| sector.in_hand() == 0 && tables.reaches(sector));
        let mut dice = Key::new(seed, stake.name()).stream(0);
        let mut questions = Vec::new();
        let mut misses = 0;
        while (questions.len() as u64) < count && misses < MOST_DRAWS && !sectors.is_empty() {
            let position = random_position(&variant, *dice.pick(&sectors), &mut dice);
            let values = TurnValues::at(tables, position)?.filter(|it| it.stake() == Some(stake));
            misses = if values.is_some() { 0 } else { misses + 1 };
            questions.extend(values.map(|values| Question { position, best: values.keeping() }));
        }
        Ok(Self { stake, questions, variant, seed })
    }

    /// An engine's blunders, grouped to be compared with another's. `None` if it was halted.
    pub fn blunders_of(
        &self,
        name: &str,
        engine: &LoadedSpec,
        runner: &Runner,
        journal: &Journal,
    ) -> Result<Option<Sample>> {
        let Self { stake, ref questions, variant, seed } = *self;
        let luck = Key::new(seed, &format!("endgames of {engine}"));
        let dice = &|number| luck.stream(2 * number + u64::from(stake == STAKES[1]));
        let examiner = Examiner { variant, questions, dice, is_strict: true };
        let series = format!("{} by {name} in {variant}", stake.name());
        let numbers = 0..questions.len() as u64;
        let steps = Steps { name: &series, numbers, round: None, journal: Some(journal) };
        let mut groups = vec![Moments::default(); COMPARISON_GROUPS as usize];
        let is_whole = examiner.ask(engine, &steps, runner, |number, answer| {
            let is_blunder = !answer.is_right(&questions[number]);
            groups[number % COMPARISON_GROUPS as usize].add(is_blunder.into(), 1, 1);
            Ok(())
        })?;
        Ok(is_whole.then_some(Sample { quantity: Quantity::Rate, design: Design::Paired, groups }))
    }
}

fn random_position(variant: &Variant, sector: Sector, dice: &mut Dice) -> Position {
    let mut points = variant.rules.board.points.iter().collect_vec();
    dice.shuffle(&mut points);
    let first = |count: u32| points[..count as usize].iter().copied().collect();
    sector.position(first(sector.on_board()), first(sector.pieces[0]))
}
