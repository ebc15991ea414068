//! Intervals for a rate, and for what another study would find. The number of trials may be an
//! effective one, and so not whole.

use std::ops::RangeInclusive;

use statrs::function::beta::{beta_reg, ln_beta};

use super::interval::{Confidence, Interval, bisect};

pub fn wilson(rate: f64, trials: f64, confidence: Confidence) -> Interval {
    let pull = confidence.z().powi(2) / trials;
    let spread = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt();
    // This form of the lower end has no cancellation, and is exactly 0 at a rate of 0.
    let low = |rate: f64| rate * rate / (rate + pull / 2.0 + spread);
    Interval { low: low(rate), high: 1.0 - low(1.0 - rate) }
}

pub fn clopper_pearson(rate: f64, trials: f64, confidence: Confidence) -> Interval {
    /// `beta_reg` goes wrong near the mean of a larger count, where a series takes over.
    const GREATEST_COUNT: f64 = 1e4;
    /// It loses accuracy beyond this many trials, where Poisson's limit holds for a small count.
    const MOST_TRIALS: f64 = 1e9;
    let (count, tail) = (rate * trials, confidence.tail());
    if rate > 0.5 {
        return clopper_pearson(1.0 - rate, trials, confidence).complement();
    }
    if count > GREATEST_COUNT {
        let (z, rest) = (confidence.z(), trials - count);
        let low = beta_quantile(count, rest + 1.0, -z);
        let high = beta_quantile(count + 1.0, rest, z);
        return Interval { low, high };
    }
    if trials > MOST_TRIALS {
        let poisson = clopper_pearson(count / MOST_TRIALS, MOST_TRIALS, confidence);
        return poisson.map(|end| end * MOST_TRIALS / trials);
    }
    if count == 0.0 {
        return Interval { low: 0.0, high: -(tail.ln() / trials).exp_m1() };
    }
    // Bisection, because the inverse in statrs hangs for rare events in millions of trials.
    Interval {
        low: bisect(0.0, rate, |p| beta_reg(count, trials - count + 1.0, p) > tail),
        high: bisect(rate, 1.0, |p| beta_reg(count + 1.0, trials - count, p) > 1.0 - tail),
    }
}

/// The quantile of a beta distribution that goes with the normal one `z`, by the Cornish–Fisher
/// series, for large `a` and `b`.
fn beta_quantile(a: f64, b: f64, z: f64) -> f64 {
    let n = a + b;
    let deviation = (a * b / (n + 1.0)).sqrt() / n;
    let skew = 2.0 * (b - a) * (n + 1.0).sqrt() / ((n + 2.0) * (a * b).sqrt());
    let excess = 6.0 * ((a - b).powi(2) * (n + 1.0) / (a * b * (n + 2.0)) - 1.0) / (n + 3.0);
    let series = z + skew * (z * z - 1.0) / 6.0 + excess * z * (z * z - 3.0) / 24.0
        - skew * skew * z * (2.0 * z * z - 5.0) / 36.0;
    a / n + deviation * series
}

/// The central range of the count in `size` new trials, after `count` in `total`: the
/// beta-binomial with a Jeffreys prior.
pub fn predicted_counts(
    count: f64,
    total: f64,
    size: u64,
    confidence: Confidence,
) -> RangeInclusive<u64> {
    let (a, b, n) = (count + 0.5, total - count + 0.5, size as f64);
    let ln_none = ln_beta(a, b + n) - ln_beta(a, b);
    let chances = || {
        (0..=size).scan(ln_none, move |ln_chance, k| {
            let (chance, k) = (ln_chance.exp(), k as f64);
            *ln_chance += ((n - k) * (a + k) / ((k + 1.0) * (b + n - k - 1.0))).ln();
            Some(chance)
        })
    };
    // Dividing by the sum takes out the rounding error of `ln_none`.
    let whole: f64 = chances().sum();
    let quantile = |level: f64| {
        let mut sum = 0.0;
        let reached = chances().position(|chance| {
            sum += chance;
            sum >= level * whole
        });
        reached.map_or(size, |k| k as u64)
    };
    quantile(confidence.tail())..=quantile(1.0 - confidence.tail())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn predictions_match_every_reference_row() {
        let table = include_str!("../../tests/data/prediction.csv");
        for row in csv::Reader::from_reader(table.as_bytes()).deserialize() {
            let (count, total, size, low, high): (f64, f64, u64, u64, u64) = row.unwrap();
            assert_eq!(predicted_counts(count, total, size, Confidence::default()), low..=high);
        }
    }
}
