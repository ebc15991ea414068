//! Ratings against a fixed ladder of opponents, whose own ratings are given.
//!
//! A rating is the number at which the expected score against all rungs, each weighed alike, is the
//! true one. So it is well defined even where the players are not transitive. A *round* is one opening
//! played from both sides against every rung, and the rounds are the independent units.

use super::contrast::{Term, combine, combine_independent};
use super::interval::{Confidence, Interval, IntervalEstimate, Method, bisect};
use super::pentanomial::score_at;
use super::sample::{Design, Moments, Quantity, Sample};

/// An interval is rough with fewer. `calibrate` measures that they are enough.
const ENOUGH_ROUNDS: u64 = 20;
/// No score that can be counted is expected further than this from the ladder.
const REACH: f64 = 10_000.0;
/// Before any round, a pair is taken to vary like one game with no draws. That belief has the weight
/// of so much variance, in squared pairs, which is about that of one round.
const PRIOR_VARIANCE: f64 = 1.0;
/// No rating's variance is much below this over the number of rounds, in squared Elo.
const LEAST_VARIANCE_OF_A_ROUND: f64 = 10_000.0;

/// The ratings of the rungs, from the lowest up.
pub struct Ladder(pub Vec<f64>);

/// A player's place on a ladder.
#[derive(Clone)]
pub struct Placement {
    /// Wherever it lies. It is infinite if the player has won or lost everything.
    pub rating: IntervalEstimate,
    /// Its points in each group of rounds.
    pub sample: Sample,
}

impl Ladder {
    /// The score that is expected at this number.
    pub fn score_at(&self, rating: f64) -> f64 {
        self.expectation(rating).0
    }

    /// The number at which this score is expected.
    pub fn rating_at(&self, score: f64) -> f64 {
        match score {
            ..=0.0 => f64::NEG_INFINITY,
            1.0.. => f64::INFINITY,
            _ => self.search(|rating| self.score_at(rating) > score),
        }
    }

    /// From a player's scores against each rung, in the same groups of the same openings.
    ///
    /// As Wilson's interval does for a rate, this one holds the ratings that the score does not
    /// reject. The variance follows the Elo curve, and is scaled to what the rounds have shown.
    pub fn place(&self, against_rungs: &[Sample], confidence: Confidence) -> Placement {
        let sample = pooled(against_rungs);
        let mut rounds = Moments::default();
        sample.groups.iter().for_each(|group| rounds.add(group.x, group.m, 1));
        let (score, pairs) = (rounds.ratio(), rounds.m as f64 / 4.0);
        let value = self.rating_at(score);

        let freedom = (rounds.units.max(2) - 1) as f64;
        // Both are of the sum of the pairs' mean scores, each of which is four half points at most.
        let observed = rounds.scatter() / 16.0 * rounds.units as f64 / freedom;
        let modelled = pairs * self.expectation(value).1;
        let dispersion = (observed + PRIOR_VARIANCE) / (modelled + PRIOR_VARIANCE);
        let errors_above_the_score = |rating: f64| {
            let (expected, variance) = self.expectation(rating);
            (expected - score) / (dispersion * variance / pairs).sqrt()
        };
        let quantile = confidence.t(freedom);
        let end = |errors: f64| self.search(|rating| errors_above_the_score(rating) > errors);
        let interval = Interval {
            low: if score == 0.0 { value } else { end(-quantile) },
            high: if score == 1.0 { value } else { end(quantile) },
        };
        let rating = IntervalEstimate {
            value: Some(value),
            interval: Some(interval),
            count: None,
            total: rounds.m / 2,
            effective: pairs / self.0.len() as f64,
            method: Method::Ladder,
            is_rough: rounds.units < ENOUGH_ROUNDS,
        };
        Placement { rating, sample }
    }

    /// Beyond either end the rungs no longer tell players apart, so there it is only a bound.
    pub fn as_reported(&self, rating: IntervalEstimate) -> IntervalEstimate {
        let opened = |Interval { low, high }| Interval {
            low: if high < self.ends().low { f64::NEG_INFINITY } else { low },
            high: if low > self.ends().high { f64::INFINITY } else { high },
        };
        IntervalEstimate { interval: rating.interval.map(opened), ..rating }
    }

    /// Whether a rating is known to this half-width, or is so far beyond an end that it has a bound.
    pub fn is_settled(&self, rating: &IntervalEstimate, half_width: f64) -> bool {
        let Interval { low: bottom, high: top } = self.ends();
        rating.interval.is_some_and(|it| {
            let is_beyond = it.low > top + half_width || it.high < bottom - half_width;
            it.half_width() <= half_width || is_beyond
        })
    }

    fn ends(&self) -> Interval {
        Interval { low: self.0[0], high: self.0[self.0.len() - 1] }
    }

    /// The score against a rung that is drawn at random, and the variance of a game with no draws.
    fn expectation(&self, rating: f64) -> (f64, f64) {
        let (mut score, mut variance) = (0.0, 0.0);
        for rung in &self.0 {
            let chance = score_at(rating - rung);
            score += chance;
            variance += chance * (1.0 - chance);
        }
        (score / self.0.len() as f64, variance / self.0.len() as f64)
    }

    fn search(&self, is_past: impl Fn(f64) -> bool) -> f64 {
        bisect(self.ends().low - REACH, self.ends().high + REACH, is_past)
    }
}

impl Placement {
    pub fn score(&self) -> f64 {
        self.sample.groups.iter().copied().sum::<Moments>().ratio()
    }

    /// Its rating less an earlier one's. Shared openings and luck make that the more certain.
    pub fn change_from(
        &self,
        before: &Self,
        shares_openings: bool,
        confidence: Confidence,
    ) -> IntervalEstimate {
        let groups = self.sample.groups.len().max(before.sample.groups.len());
        let terms = [(-1.0, before), (1.0, self)].map(|(weight, placement)| {
            let mut sample = placement.sample.clone();
            sample.groups.resize(groups, Moments::default());
            Term { weight, estimate: placement.rating, sample }
        });
        let change =
            if shares_openings { combine(&terms, confidence) } else { combine_independent(&terms) };
        // An infinite rating has no variance to combine, but its bound still bounds the change.
        let ends = self.rating.interval.zip(before.rating.interval);
        let widest =
            ends.map(|(new, old)| Interval { low: new.low - old.high, high: new.high - old.low });
        let is_rough = self.rating.is_rough || before.rating.is_rough;
        IntervalEstimate { interval: change.interval.or(widest), is_rough, ..change }
    }
}

/// The numbers of rounds after which to look whether a half-width is reached. They owe nothing to
/// the games, and a look goes by the width, so the usual interval keeps its coverage.
pub fn looks(half_width: f64, confidence: Confidence) -> impl Iterator<Item = u64> {
    let fewest = LEAST_VARIANCE_OF_A_ROUND * (confidence.z() / half_width).powi(2);
    let first = ENOUGH_ROUNDS.max(fewest as u64);
    std::iter::successors(Some(first), |rounds| Some(rounds.saturating_add(rounds / 6)))
}

fn pooled(samples: &[Sample]) -> Sample {
    let count = samples.iter().map(|sample| sample.groups.len()).max().unwrap_or(0);
    let group = |place: usize| samples.iter().filter_map(|it| it.groups.get(place)).copied().sum();
    let groups = (0..count).map(group).collect();
    Sample { quantity: Quantity::Score, design: Design::Paired, groups }
}
