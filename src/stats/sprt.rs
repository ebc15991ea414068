//! The generalized sequential probability ratio test on the five pair counts.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::pentanomial::{
    NORMALIZED_ELO_PER_DEVIATION, PAIR_SCORES, Pentanomial, Shares, score_at,
};
use crate::base::error::{Error, Result, bad_input};
use crate::base::input::{named, number, quoted};

/// The scale that the two hypotheses are stated on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EloScale {
    #[default]
    Logistic,
    Normalized,
}
named!(EloScale, "scale": "logistic" => Logistic, "normalized" => Normalized);

/// A test of "the lead is `elo0`" against "the lead is `elo1`".
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub scale: EloScale,
    /// The chance of accepting `elo1` when `elo0` is true.
    pub alpha: f64,
    /// The chance of accepting `elo0` when `elo1` is true.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    pub fn new(elo0: f64, elo1: f64) -> Result<Self> {
        if elo0 >= elo1 {
            return Err(bad_input!("the first bound must be below the second, not {elo0},{elo1}"));
        }
        Ok(Self { elo0, elo1, scale: EloScale::default(), alpha: 0.05, beta: 0.05 })
    }

    pub fn parse_bound(text: &str) -> Result<f64> {
        number(text, -1e6..=1e6)
    }

    pub fn parse_error_rate(text: &str) -> Result<f64> {
        number(text, 1e-6..=0.49)
    }

    /// The log-likelihood ratios at which it accepts H0 and H1.
    pub fn thresholds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    pub fn decide(&self, llr: f64) -> Option<Hypothesis> {
        let [lower, upper] = self.thresholds();
        (llr <= lower).then_some(Hypothesis::H0).or((llr >= upper).then_some(Hypothesis::H1))
    }

    /// Of the distributions with a lead of `elo`, the one under which `seen` is likeliest.
    pub fn likeliest(&self, seen: &Shares, elo: f64) -> Shares {
        match self.scale {
            EloScale::Logistic => with_mean(seen, score_at(elo)),
            EloScale::Normalized => with_lead(seen, elo / NORMALIZED_ELO_PER_DEVIATION),
        }
    }

    /// The log-likelihood ratio of the likeliest distributions under the two hypotheses.
    pub fn llr(&self, counts: &Pentanomial) -> f64 {
        let (seen, pairs) = counts.regularized();
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| self.likeliest(&seen, elo));
        pairs * (0..5).map(|i| seen.0[i] * (h1.0[i] / h0.0[i]).ln()).sum::<f64>()
    }
}

impl FromStr for Sprt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (elo0, elo1) = text.split_once(',').ok_or_else(|| {
            bad_input!("expected two Elo bounds such as 0,10, not {}", quoted(text))
        })?;
        Self::new(Self::parse_bound(elo0)?, Self::parse_bound(elo1)?)
    }
}

/// The likeliest distribution with this mean.
fn with_mean(seen: &Shares, mean: f64) -> Shares {
    let mean = mean.clamp(1e-9, 1.0 - 1e-9);
    constrained(seen, PAIR_SCORES.map(|score| score - mean))
}

/// The likeliest distribution whose mean lies `lead` standard deviations above ½. The constraint
/// is not linear, so it is linearised at the last solution until that settles.
fn with_lead(seen: &Shares, lead: f64) -> Shares {
    let mut fit = Shares([0.2; 5]);
    for _ in 0..100 {
        let (mean, deviation) = (fit.mean(), fit.deviation());
        let linear = PAIR_SCORES.map(|score| {
            score - 0.5 - lead * deviation * (1.0 + ((score - mean) / deviation).powi(2)) / 2.0
        });
        let next = match linear.iter().any(|&x| x < 0.0) && linear.iter().any(|&x| x > 0.0) {
            true => constrained(seen, linear),
            // An extreme lead is out of reach from here: move towards the score that it favours.
            false => with_mean(&fit, mean.midpoint(f64::from(lead > 0.0))),
        };
        let change = (0..5).map(|i| (next.0[i] - fit.0[i]).abs()).fold(0.0, f64::max);
        fit = next;
        if change < 1e-9 {
            break;
        }
    }
    fit
}

/// The likeliest distribution under which `values`, which have both signs, average zero.
fn constrained(seen: &Shares, values: [f64; 5]) -> Shares {
    let (least, most) = values.iter().fold((0.0, 0.0), |(l, m), &x| (x.min(l), x.max(m)));
    let divisors = |multiplier: f64| values.map(|x| (1.0 + multiplier * x).max(1e-300));
    // Newton's method on the Lagrange multiplier, which bisects where a step leaves the bracket.
    let (mut low, mut high, mut multiplier) = (-1.0 / most, -1.0 / least, 0.0);
    for _ in 0..200 {
        let ratios = values.iter().zip(divisors(multiplier)).map(|(x, divisor)| x / divisor);
        let (average, slope) = (seen.0.iter().zip(ratios))
            .fold((0.0, 0.0), |(sum, squares), (p, r)| (sum + p * r, squares + p * r * r));
        *(if average > 0.0 { &mut low } else { &mut high }) = multiplier;
        let next: f64 = multiplier + average / slope;
        if (average * multiplier).abs() + average.abs() < 1e-14 || next == multiplier {
            break;
        }
        multiplier = if low < next && next < high { next } else { f64::midpoint(low, high) };
    }
    let divisors = divisors(multiplier);
    Shares(std::array::from_fn(|i| seen.0[i] / divisors[i]))
}
