//! The five counts of pair scores, and the Elo scales.

use std::f64::consts::{LN_10, SQRT_2};

use super::interval::{Confidence, Interval, IntervalEstimate, Method};

/// A pair's mean score, for each of the five counts.
pub const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Normalized Elo for a lead of one standard deviation of a pair's mean score.
pub const NORMALIZED_ELO_PER_DEVIATION: f64 = 800.0 / LN_10 / SQRT_2;

/// With fewer, the deviation that normalized Elo divides by is known only roughly.
const ENOUGH_PAIRS: u64 = 50;

/// The Elo difference at which `score` is expected; infinite at 0 and 1.
pub fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

pub fn score_at(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// How many pairs scored 0, ½, 1, 1½ and 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u64; 5]);

/// A distribution over the five pair scores.
#[derive(Clone, Copy, Debug)]
pub struct Shares(pub [f64; 5]);

impl Shares {
    fn of(counts: [f64; 5]) -> Self {
        let pairs: f64 = counts.iter().sum();
        Self(counts.map(|count| count / pairs))
    }

    pub fn expect(&self, function: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().zip(PAIR_SCORES).map(|(share, score)| share * function(score)).sum()
    }

    pub fn mean(&self) -> f64 {
        self.expect(|score| score)
    }

    fn central_moment(&self, power: i32) -> f64 {
        let mean = self.mean();
        self.expect(|score| (score - mean).powi(power))
    }

    pub fn deviation(&self) -> f64 {
        self.central_moment(2).sqrt()
    }

    pub fn normalized_elo(&self) -> f64 {
        (self.mean() - 0.5) / self.deviation() * NORMALIZED_ELO_PER_DEVIATION
    }
}

impl Pentanomial {
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn shares(&self) -> Shares {
        Shares::of(self.0.map(|count| count as f64))
    }

    /// The shares and the number of pairs, with an empty count taken as 0.001 as Fishtest does.
    pub fn regularized(&self) -> (Shares, f64) {
        let counts = self.0.map(|count| if count == 0 { 0.001 } else { count as f64 });
        (Shares::of(counts), counts.iter().sum())
    }

    /// Elo with Fishtest's normal interval, which is too narrow when nearly all pairs end alike.
    pub fn fishtest_elo(&self, confidence: Confidence) -> (f64, Interval) {
        let (shares, pairs) = self.regularized();
        let error = shares.deviation() / pairs.sqrt();
        let bounded_elo = |score: f64| elo(score.clamp(0.001, 0.999));
        let scores = Interval::around(shares.mean(), confidence.z() * error);
        (bounded_elo(shares.mean()), scores.map(bounded_elo))
    }

    /// Normalized Elo, by the delta method. The interval is as many standard errors wide as that
    /// of `score`, and so inherits its allowance for clusters and early stops.
    pub fn normalized_elo(&self, score: IntervalEstimate) -> IntervalEstimate {
        let shares = self.shares();
        let (value, deviation) = (shares.normalized_elo(), shares.deviation());
        let interval = score.interval.filter(|_| deviation > 0.0).map(|scores| {
            let lead = (shares.mean() - 0.5) / deviation;
            let [skew, kurtosis] = [3, 4].map(|k| shares.central_moment(k) / deviation.powi(k));
            let stretch = 1.0 - lead * skew + lead * lead * (kurtosis - 1.0) / 4.0;
            let half_width = scores.half_width() / deviation * stretch.max(0.25).sqrt();
            Interval::around(value, half_width * NORMALIZED_ELO_PER_DEVIATION)
        });
        let method = match score.method {
            Method::Deterministic => Method::Deterministic,
            _ => interval.map_or(Method::None, |_| Method::Delta),
        };
        let value = Some(value).filter(|value| !value.is_nan());
        let is_rough = interval.is_some() && (score.is_rough || self.pairs() < ENOUGH_PAIRS);
        IntervalEstimate { value, interval, count: None, method, is_rough, ..score }
    }
}
