//! What a study of some size would find, if our estimate is right.

use std::ops::RangeInclusive;

use crate::stats::{Confidence, Interval, predicted_counts};

/// The largest `published_n`.
const LARGEST_STUDY: u64 = 10_000_000;

/// Sizes are in games played, draws included.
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
        let counts = predicted_counts(
            self.ours * self.effective,
            self.effective,
            observations as u64,
            self.confidence,
        );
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
            let study = PublishedStudy {
                published,
                ours,
                effective,
                counted_share,
                confidence: Confidence::default(),
            };
            let largest = (1..=study.our_size()).rfind(|&size| study.is_predicted(size));
            assert_eq!(
                study.largest_consistent(),
                largest.unwrap_or(0),
                "{published} {ours} {effective}"
            );
        }
    }
}
