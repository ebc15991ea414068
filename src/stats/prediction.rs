//! What another study of a given size would find.

use std::ops::RangeInclusive;

use statrs::function::beta::ln_beta;

use super::interval::Confidence;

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
