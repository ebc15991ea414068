//! Intervals for a rate. The number of trials may be an effective one, and so not whole.

use statrs::function::beta::beta_reg;

use super::interval::{Confidence, Interval, bisect};

pub fn wilson(rate: f64, trials: f64, confidence: Confidence) -> Interval {
    let pull = confidence.z().powi(2) / trials;
    let spread = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt();
    // This form of the lower end has no cancellation, and is exactly 0 at a rate of 0.
    let low = |rate: f64| rate * rate / (rate + pull / 2.0 + spread);
    Interval { low: low(rate), high: 1.0 - low(1.0 - rate) }
}

pub fn clopper_pearson(rate: f64, trials: f64, confidence: Confidence) -> Interval {
    /// `beta_reg` loses accuracy beyond this many trials, where the two limits below take over.
    const MOST_TRIALS: f64 = 1e9;
    let (count, tail) = (rate * trials, confidence.tail());
    if rate > 0.5 {
        return clopper_pearson(1.0 - rate, trials, confidence).complement();
    }
    if trials > MOST_TRIALS && count > 1e5 {
        let normal = |shift: f64| wilson((count + shift) / trials, trials, confidence);
        return Interval { low: normal(-0.5).low, high: normal(0.5).high };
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
