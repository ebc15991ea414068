//! Stopping a cell early. Pairs are looked at in the order of their numbers, so a cell stops at
//! the same game on any number of threads.

use serde::{Deserialize, Serialize};

use super::metric::Metric;
use super::record::Record;
use super::tally::Tally;
use crate::base::input::{named, serde_by_name};
use crate::stats::{Design, Hypothesis, Inference, Moments, Pentanomial, Sample, Sprt, elo};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StopRule {
    Sprt(Sprt),
    Precision { half_width: f64, metric: Metric },
}

/// Why a cell ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stopped {
    /// It played the games asked for, with no rule to stop it sooner.
    #[default]
    Games,
    /// It reached the cap on games before its rule stopped it.
    Cap,
    Sprt(Hypothesis),
    Precision,
    /// More games could only have repeated those already played.
    NoRandomness,
    Interrupted,
}
named!(Stopped, "reason for stopping":
    "games" => Games, "game-cap" => Cap, "sprt-h0" => Sprt(Hypothesis::H0),
    "sprt-h1" => Sprt(Hypothesis::H1), "precision" => Precision, "no-randomness" => NoRandomness,
    "interrupted" => Interrupted,
);
serde_by_name!(Stopped);

/// A mean's interval rests on a variance, which fewer pairs than this say too little about.
const FEWEST_PAIRS_FOR_A_MEAN: u64 = 30;

/// The most points that are kept of an SPRT's path.
const PATH_POINTS: usize = 1000;

/// Applies a rule to one cell.
pub struct StopCheck {
    rule: StopRule,
    inference: Inference,
    /// The number of pairs after which the games only repeat, if there is one.
    exhausted_after: Option<u64>,
    pairs: u64,
    counts: Pentanomial,
    sums: Moments,
    /// Pairs played and the log-likelihood ratio, at every `stride` pairs and at the last.
    pub path: Vec<(u64, f64)>,
    stride: u64,
}

impl StopCheck {
    pub fn new(rule: StopRule, inference: Inference, exhausted_after: Option<u64>) -> Self {
        let (counts, sums, path) = Default::default();
        Self { rule, inference, exhausted_after, pairs: 0, counts, sums, path, stride: 1 }
    }

    /// Looks at one more pair, which `tally` already holds.
    pub fn check(&mut self, games: &[Record], tally: &Tally) -> Option<Stopped> {
        self.pairs += 1;
        let stopped = match self.rule {
            StopRule::Sprt(sprt) => {
                self.counts.0[Metric::AScore.observe(games).0 as usize] += 1;
                let llr = sprt.llr(&self.counts);
                self.trace(llr);
                sprt.decide(llr).map(Stopped::Sprt)
            }
            StopRule::Precision { half_width, metric } => {
                let (x, m) = metric.observe(games);
                self.sums.add(x, m, 1);
                self.is_precise(metric, half_width, tally).then_some(Stopped::Precision)
            }
        };
        let stopped = stopped.filter(|_| tally.design != Design::Deterministic);
        stopped.or((Some(self.pairs) == self.exhausted_after).then_some(Stopped::NoRandomness))
    }

    fn is_precise(&self, metric: Metric, half_width: f64, tally: &Tally) -> bool {
        if !metric.is_share() && self.pairs < FEWEST_PAIRS_FOR_A_MEAN {
            return false;
        }
        // The real interval is costly, and at least half as wide again as the fixed-size one.
        if metric != Metric::NormalizedElo && tally.design != Design::Stratified {
            let design =
                if tally.design == Design::Clustered { Design::Paired } else { tally.design };
            let sample = Sample { quantity: metric.quantity(), design, groups: vec![self.sums] };
            let fixed = sample.estimate(Inference::default());
            let fixed = if metric == Metric::Elo { fixed.map(elo) } else { fixed };
            let scale = self.inference.confidence.z() / Inference::default().confidence.z();
            let least = fixed.interval.map(|interval| interval.half_width() * scale * 1.3);
            if least.is_none_or(|least| least > half_width) {
                return false;
            }
        }
        let interval = tally.estimate(metric, self.inference).interval;
        interval.is_some_and(|interval| interval.half_width() <= half_width)
    }

    fn trace(&mut self, llr: f64) {
        self.path.pop_if(|(pairs, _)| !pairs.is_multiple_of(self.stride));
        if self.path.len() == PATH_POINTS {
            self.stride *= 2;
            self.path.retain(|(pairs, _)| pairs.is_multiple_of(self.stride));
        }
        self.path.push((self.pairs, llr));
    }
}
