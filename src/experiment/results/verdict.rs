//! Published figures against measured ones.

use std::ops::RangeInclusive;

use super::cell::CellResult;
use crate::base::input::{named, serde_by_name};
use crate::experiment::definition::{Claim, Expectation, Measurement};
use crate::render::table::{Bounds, Unit, counted, percent, thousands};
use crate::stats::contrast::{Term, combine};
use crate::stats::{Confidence, Inference, Interval, IntervalEstimate, Method, predicted_counts};

/// From the worst for a claim to the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Differs,
    #[default]
    Inconclusive,
    Consistent,
}
named!(Verdict, "verdict":
    "consistent" => Consistent, "inconclusive" => Inconclusive, "differs" => Differs,
);
serde_by_name!(Verdict);

#[derive(Clone, Debug)]
pub struct Judgement {
    pub claim: Claim,
    pub estimate: IntervalEstimate,
    /// The games played for the estimate, whether or not its metric counts them.
    pub games: u64,
    /// The shares that a study of the published size would be expected to find.
    pub predicted: Option<Interval>,
    pub verdict: Verdict,
    pub reason: String,
}

/// The verdict on a claim. One that must hold in each cell is shown by its weakest.
pub fn judge(claim: &Claim, results: &[CellResult], inference: Inference) -> Judgement {
    let judge_by = |measurement: &Measurement| {
        let games = measurement.all_cells().map(|cell| results[cell].tally.games).sum();
        Judgement::new(claim, measure(measurement, results, inference), games, inference.confidence)
    };
    let cells = &claim.measurement.cells;
    if !claim.each || cells.len() == 1 {
        return judge_by(&claim.measurement);
    }
    let in_cell = |&cell: &usize| Measurement { cells: vec![cell], ..claim.measurement.clone() };
    let support = |judgement: &Judgement| {
        let value = judgement.estimate.value.unwrap_or(f64::NAN);
        match claim.expectation {
            Expectation::Published(share) => -(value - share).abs(),
            Expectation::Above(_) => value,
            Expectation::Below(_) => -value,
        }
    };
    let mut weakest = (cells.iter().map(|cell| judge_by(&in_cell(cell))))
        .min_by(|a, b| a.verdict.cmp(&b.verdict).then(support(a).total_cmp(&support(b))))
        .expect("a claim has a cell");
    weakest.reason += &format!(" That is the weakest of its {} cells.", cells.len());
    weakest
}

impl Judgement {
    fn new(claim: &Claim, estimate: IntervalEstimate, games: u64, confidence: Confidence) -> Self {
        let (claim, verdict) = (claim.clone(), Verdict::Inconclusive);
        let mut this =
            Self { claim, estimate, games, predicted: None, verdict, reason: String::new() };
        let study = this.published_study(confidence);
        (this.verdict, this.reason) = match (&study, this.claim.expectation, estimate.interval) {
            (Some(study), ..) => against_figure(study, this.claim.published_n),
            (_, Expectation::Above(bound) | Expectation::Below(bound), Some(interval)) => {
                this.against_bound(interval, bound)
            }
            _ if estimate.method == Method::Deterministic => {
                (verdict, "The games have no randomness, so they only repeat each other and give no interval.".into())
            }
            _ => (verdict, "Too few games count towards this metric to give an interval.".into()),
        };
        Self { predicted: study.map(|study| study.predicted(this.claim.published_n)), ..this }
    }

    /// `None` unless the claim is a figure, and ours has an interval.
    pub fn published_study(&self, confidence: Confidence) -> Option<PublishedStudy> {
        let Expectation::Published(published) = self.claim.expectation else { return None };
        let IntervalEstimate { value, interval, total, effective, .. } = self.estimate;
        let is_among_decided = self.claim.measurement.metric.is_among_decided();
        let counted_share = if is_among_decided { total as f64 / self.games as f64 } else { 1.0 };
        let ours = interval.and(value)?;
        Some(PublishedStudy { published, ours, effective, counted_share, confidence })
    }

    fn against_bound(&self, interval: Interval, bound: f64) -> (Verdict, String) {
        let shown = self.claim.measurement.unit().exactly(bound);
        if interval.contains(bound) {
            let place = format!("Our interval includes {shown}");
            return (Verdict::Inconclusive, place + ", so the truth may lie on either side.");
        }
        let is_above = interval.low > bound;
        let side = if is_above { "above" } else { "below" };
        let place = format!("Our whole interval lies {side} {shown}");
        match is_above == matches!(self.claim.expectation, Expectation::Above(_)) {
            true => (Verdict::Consistent, place + ", as claimed."),
            false => (Verdict::Differs, place + ", against the claim."),
        }
    }
}

fn against_figure(study: &PublishedStudy, games: u64) -> (Verdict, String) {
    let (Interval { low, high }, is_inside) = (study.predicted(games), study.is_predicted(games));
    let [low, high] = [low, high].map(|end| Unit::Percent.round(Bounds::bare(end)));
    let place = format!(
        "The published {} lies {} the {low} to {high} that we predict for a study of {} games",
        percent(study.published),
        if is_inside { "within" } else { "outside" },
        thousands(games)
    );
    match study.our_size() {
        _ if !is_inside => (Verdict::Differs, place + "."),
        ours if ours >= games => (Verdict::Consistent, place + "."),
        ours => (
            Verdict::Inconclusive,
            format!("{place}, but our own are worth only {}.", counted(ours, "independent game")),
        ),
    }
}

/// The estimate for a claim or a contrast, from those of its cells.
pub fn measure(
    measurement: &Measurement,
    results: &[CellResult],
    inference: Inference,
) -> IntervalEstimate {
    let Measurement { metric, cells, minus, distance_from } = measurement;
    let term = |cell: usize, weight: f64| {
        let tally = &results[cell].tally;
        let estimate = tally.estimate(*metric, inference);
        let term = Term { weight, estimate, sample: tally.sample(*metric) };
        match distance_from {
            Some(centre) => term.distance_from(*centre),
            None => term,
        }
    };
    let mean = |cells: &[usize], sign: f64| {
        cells.iter().map(|&cell| term(cell, sign / cells.len() as f64)).collect::<Vec<_>>()
    };
    let mut terms = mean(cells, 1.0);
    terms.extend(mean(minus, -1.0));
    match &terms[..] {
        [only] => only.estimate,
        _ => combine(&terms, inference.confidence),
    }
}

/// The largest `published_n`.
const LARGEST_STUDY: u64 = 10_000_000;

/// What a study of some size would find, if our estimate is right. Sizes are in games played, draws included.
pub struct PublishedStudy {
    pub published: f64,
    pub ours: f64,
    /// How many independent observations ours is worth.
    pub effective: f64,
    /// The share of games that are observations: for a rate among decided games, the decided ones.
    pub counted_share: f64,
    pub confidence: Confidence,
}

impl PublishedStudy {
    /// How many independent games ours are worth.
    pub fn our_size(&self) -> u64 {
        // A size that is a whole number may come out a hair below it.
        (self.effective / self.counted_share + 1e-6) as u64
    }

    pub fn predicted(&self, games: u64) -> Interval {
        let (observations, counts) = self.counts(games);
        Interval { low: *counts.start() as f64, high: *counts.end() as f64 }
            .map(|count| count / observations)
    }

    pub fn is_predicted(&self, games: u64) -> bool {
        let (observations, counts) = self.counts(games);
        counts.contains(&((self.published * observations).round() as u64))
    }

    fn counts(&self, games: u64) -> (f64, RangeInclusive<u64>) {
        let observations = (games as f64 * self.counted_share).round().max(1.0);
        let count = self.ours * self.effective;
        let counts = predicted_counts(count, self.effective, observations as u64, self.confidence);
        (observations, counts)
    }

    /// The largest study, up to the size of ours, whose figure would be consistent. 0 if none.
    pub fn largest_consistent(&self) -> u64 {
        let limit = self.our_size().min(LARGEST_STUDY);
        let (mut low, mut high) = (0, limit + 1);
        while high - low > 1 {
            let size = low.midpoint(high);
            *(if self.is_predicted(size) { &mut low } else { &mut high }) = size;
        }
        // Counts are whole, so near the boundary the verdict goes back and forth.
        let beyond = (50 + 16 * low.isqrt()).min(4_000_000 / high);
        (low + 1..=limit.min(low + beyond)).rfind(|&size| self.is_predicted(size)).unwrap_or(low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::dice::Dice;

    #[test]
    fn the_largest_consistent_study_is_that_of_trying_every_size() {
        let mut dice = Dice::new(1);
        for _ in 0..60 {
            let (ours, effective) = (0.1 + 0.8 * dice.uniform(), f64::from(50 + dice.below(500)));
            let published = (ours + 0.5 * (dice.uniform() - 0.5)).clamp(0.0, 1.0);
            let counted_share = *dice.pick(&[1.0, 0.85]);
            let confidence = Confidence::default();
            let study = PublishedStudy { published, ours, effective, counted_share, confidence };
            let largest = (1..=study.our_size()).rfind(|&size| study.is_predicted(size));
            let found = study.largest_consistent();
            assert_eq!(found, largest.unwrap_or(0), "{published} {ours} {effective}");
        }
    }
}
