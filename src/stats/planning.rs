//! How many games a question needs.

use super::interval::{Confidence, bisect, normal_quantile};
use super::pentanomial::score_at;
use super::sequence::critical_value;
use super::sprt::Sprt;

/// How much the result of a match varies: the variance of its mean is this over its games.
#[derive(Clone, Copy, Debug)]
pub struct GameVariance(pub f64);

impl GameVariance {
    /// For independent games with this mean score and share of draws.
    pub fn assumed(score: f64, draws: f64) -> Self {
        Self(score * (1.0 - score) - draws / 4.0)
    }

    /// For an interval of this half-width, from a number of games fixed in advance.
    pub fn games_for_precision(self, half_width: f64, confidence: Confidence) -> f64 {
        whole_pairs(self.0 * (confidence.z() / half_width).powi(2))
    }

    /// For the same half-width from a confidence sequence, which may be watched as it runs.
    /// `binomial` is the variance of a yes-or-no game with the same mean.
    pub fn games_for_watched_precision(
        self,
        half_width: f64,
        binomial: f64,
        confidence: Confidence,
    ) -> f64 {
        whole_pairs(bisect(1.0, 1e18, |games| {
            let effective = games * binomial / self.0;
            critical_value(effective, confidence) * (self.0 / games).sqrt() < half_width
        }))
    }

    /// For the interval to be clear of 50% with the chance `power`, given this lead in Elo.
    pub fn games_to_detect(self, elo: f64, power: f64, confidence: Confidence) -> f64 {
        let errors = confidence.z() + normal_quantile(power);
        whole_pairs(self.0 * (errors / (score_at(elo) - 0.5)).powi(2))
    }

    /// The mean length of an SPRT when H1 is true, and at worst, halfway between the hypotheses,
    /// by Wald's approximation.
    pub fn sprt_games(self, sprt: &Sprt) -> [f64; 2] {
        let variance_per_game = (score_at(sprt.elo1) - score_at(sprt.elo0)).powi(2) / self.0;
        let [lower, upper] = sprt.thresholds();
        let final_llr = (1.0 - sprt.beta) * upper + sprt.beta * lower;
        [2.0 * final_llr, -lower * upper].map(|distance| whole_pairs(distance / variance_per_game))
    }
}

fn whole_pairs(games: f64) -> f64 {
    2.0 * (games / 2.0).ceil().max(1.0)
}
