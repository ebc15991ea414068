//! Confidence sequences: intervals that stay valid however often they are looked at.
//!
//! These are the conjugate mixtures of Howard, Ramdas, McAuliffe and Sekhon (2021).

use statrs::function::beta::ln_beta;

use super::interval::{Confidence, Interval, bisect};

/// The mixture's weight, in observations. The sequence is tightest at about eight times this
/// many, and widens only logarithmically beyond.
const PRIOR_WEIGHT: f64 = 50.0;

/// The rates that a beta-binomial mixture martingale has not rejected.
pub fn for_rate(rate: f64, trials: f64, confidence: Confidence) -> Interval {
    if trials > 1e9 && rate.min(1.0 - rate) > 1e-5 {
        // The logarithms below cancel too much here, and the normal mixture is their limit.
        let error = (rate * (1.0 - rate) / trials).sqrt();
        return Interval::around(rate, critical_value(trials, confidence) * error);
    }
    let (hits, misses) = (rate * trials, (1.0 - rate) * trials);
    let threshold = -(1.0 - confidence.level()).ln();
    let rejects = |p: f64| {
        // The added half keeps the prior from collapsing onto a rate near 0 or 1.
        let (a, b) = (PRIOR_WEIGHT * p + 0.5, PRIOR_WEIGHT * (1.0 - p) + 0.5);
        let mixture = ln_beta(a + hits, b + misses) - ln_beta(a, b);
        mixture - hits * p.ln() - misses * (-p).ln_1p() > threshold
    };
    Interval {
        low: if hits == 0.0 { 0.0 } else { bisect(0.0, rate, |p| !rejects(p)) },
        high: if misses == 0.0 { 1.0 } else { bisect(rate, 1.0, rejects) },
    }
}

/// The normal mixture's half-width, in standard errors, after this many observations.
pub fn critical_value(observations: f64, confidence: Confidence) -> f64 {
    let evidence = (observations / PRIOR_WEIGHT).ln_1p() - 2.0 * (1.0 - confidence.level()).ln();
    ((1.0 + PRIOR_WEIGHT / observations) * evidence).sqrt()
}
