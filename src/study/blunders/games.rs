//! The rates of blunders in a run's own games.

use itertools::{chain, iproduct};

use super::course::CourseRow;
use super::rates::{BlunderRow, BlunderSample, Rate};
use crate::base::input::Named;
use crate::experiment::definition::CellInfo;
use crate::game::Side;
use crate::run::store::Games;
use crate::stats::{COMPARISON_GROUPS, Design, Inference, Moments, Quantity, Sample};
use crate::study::review::judging::{
    BlunderMetric, CourseMetric, JudgedGame, Measure, Milestone, STAKES, Span, Sums,
};

/// In the order of the spans.
const SAMPLES: [BlunderSample; 4] =
    [BlunderSample::Games, BlunderSample::Placing, BlunderSample::Sliding, BlunderSample::Flying];

pub struct CellSums<'a> {
    info: &'a CellInfo,
    design: Design,
    inference: Inference,
    /// Those of `a` with those of whole games, and those of `b` if that is another engine.
    sums: [Sums; 2],
}

impl<'a> CellSums<'a> {
    pub fn new(info: &'a CellInfo, run: &Games) -> Self {
        let inference = run.experiment.inference;
        Self { info, design: run.design_of(info), inference, sums: Default::default() }
    }

    pub fn add(&mut self, game: &JudgedGame) {
        let side_of_a = Side::of_game(game.played.origin.number);
        self.sums[0].add_game(game);
        self.sums[0].add_side(game, side_of_a);
        self.sums[usize::from(self.info.a != self.info.b)].add_side(game, !side_of_a);
    }

    pub fn rates(&mut self, by_phase: bool) -> Vec<Rate> {
        let mut spans = Span::all().zip(SAMPLES).take(if by_phase { 4 } else { 1 });
        let whole = spans.next().expect("it comes first");
        let thrown = |span| iproduct!([span], [0, 1], STAKES);
        let of_games = BlunderMetric::OF_GAMES.map(|metric| (whole, 0, metric));
        let CellInfo { cell, variant, a, b, opening, opening_turns, .. } = self.info;
        let rate = |((span, source), seat, metric): (_, usize, _)| {
            let sample = self.sample(seat, span, Measure::Blunder(metric), Quantity::Rate)?;
            let names = BlunderRow {
                variant: variant.clone(),
                engine: [a, b][seat].clone(),
                sample: source,
                cell: cell.clone(),
                opening_turns: *opening_turns,
                metric,
                opponent: [b, a][seat].clone(),
                opening: opening.clone(),
                ..BlunderRow::default()
            };
            let estimate = sample.estimate(self.inference);
            Some(Rate::new(names, estimate, sample, self.inference.confidence))
        };
        chain!(thrown(whole), of_games, spans.flat_map(thrown)).filter_map(rate).collect()
    }

    pub fn course(&mut self) -> Vec<CourseRow> {
        let row = |milestone @ (metric, turn): Milestone| {
            let sample = self.sample(0, Span::WHOLE, Measure::Course(milestone), metric.quantity());
            let estimate = sample?.estimate(self.inference);
            Some(CourseRow {
                cell: self.info.cell.clone(),
                variant: self.info.variant.clone(),
                a: self.info.a.clone(),
                b: self.info.b.clone(),
                turn,
                metric,
                count: estimate.count.map(|count| count as u64),
                total: estimate.total,
                bounds: estimate.into(),
                confidence: self.inference.confidence.level(),
                method: estimate.method,
            })
        };
        CourseMetric::milestones().filter_map(row).collect()
    }

    /// It has every group in its place, so that cells can be compared. `None` if nothing counted.
    fn sample(
        &mut self,
        seat: usize,
        span: Span,
        measure: Measure,
        quantity: Quantity,
    ) -> Option<Sample> {
        let (design, openings) = (self.design, self.info.openings);
        let counted = Some(self.sums[seat].groups(span, measure)).filter(|it| !it.is_empty())?;
        let mut groups = vec![Moments::default(); openings.unwrap_or(COMPARISON_GROUPS) as usize];
        counted.into_iter().for_each(|(group, sums)| groups[group.unwrap_or(0) as usize] = sums);
        let design = if design == Design::Independent { Design::Paired } else { design };
        Some(Sample { quantity, design, groups })
    }
}
