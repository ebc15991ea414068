//! How much higher a value is at even depths than at odd ones, with its trend taken out.

use std::ops::RangeInclusive;

use super::contrast::{Term, combine};
use super::interval::{Confidence, IntervalEstimate};
use super::sample::Sample;

/// With three, a bend in the trend could not be told from an effect.
const FEWEST_DEPTHS: usize = 4;

/// The stretches of depths in a row that are long enough. The points are in rising order of depth.
pub fn stretches<T>(points: &[(u64, T)]) -> impl Iterator<Item = &[(u64, T)]> {
    points.chunk_by(|a, b| a.0 + 1 == b.0).filter(|stretch| stretch.len() >= FEWEST_DEPTHS)
}

/// From what was measured at each of the depths.
pub fn effect(
    depths: RangeInclusive<u64>,
    measured: impl Iterator<Item = (IntervalEstimate, Sample)>,
    confidence: Confidence,
) -> IntervalEstimate {
    let term = |(weight, (estimate, sample))| Term { weight, estimate, sample };
    let terms: Vec<_> = weights(depths).into_iter().zip(measured).map(term).collect();
    combine(&terms, confidence).if_all_vary(&terms)
}

/// Where a value rises with the depth, plain means of the even and the odd depths differ with no
/// parity effect at all. Each inner depth is therefore set against the mean of its two neighbours.
fn weights(depths: RangeInclusive<u64>) -> Vec<f64> {
    let depths: Vec<_> = depths.collect();
    let mut weights = vec![0.0; depths.len()];
    for inner in 1..depths.len() - 1 {
        let sign = if depths[inner].is_multiple_of(2) { 1.0 } else { -1.0 };
        for (weight, share) in weights[inner - 1..].iter_mut().zip([-0.5, 1.0, -0.5]) {
            *weight += sign * share / (depths.len() - 2) as f64;
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_contrast_finds_a_parity_effect_under_a_curved_trend() {
        let rate = |d: u64| 0.5 - 0.1 * d as f64 + 0.005 * (d * d) as f64 - 0.03 * (d % 2) as f64;
        for depths in [1..=6, 1..=4, 2..=5] {
            let found: f64 =
                weights(depths.clone()).iter().zip(depths).map(|(w, d)| w * rate(d)).sum();
            assert!((found - 0.03).abs() < 1e-12, "{found}");
        }
    }
}
