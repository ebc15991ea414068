//! Intervals and tests where nearly every pair is level, as between two versions that have the same luck.

use itertools::{chain, iproduct};

use super::case::{Aim, Case, Study};
use super::made_up_games::{scored, sequential, stopped};
use super::studies::score;
use crate::base::dice::Dice;
use crate::base::input::Named;
use crate::experiment::metrics::{Metric, StopRule, Stopped};
use crate::stats::EloScale::{Logistic, Normalized};
use crate::stats::{
    EloScale, Hypothesis, NORMALIZED_ELO_PER_DEVIATION, Pentanomial, Sprt, score_at,
};

/// Pair scores in thousandths. Rare pairs that all go one way are the hardest to allow for.
const MATCHES: [(&str, [u64; 5]); 3] = [
    ("99.5% of pairs are level and the rest are lost", [5, 0, 995, 0, 0]),
    ("98% of pairs are level and the rest are lost", [20, 0, 980, 0, 0]),
    ("95% of pairs are level", [10, 10, 950, 15, 15]),
];
const PAIRS: [u64; 4] = [10, 50, 250, 1000];

/// The scale, the bounds, and the least share of pairs that are not level.
const TESTS: [(EloScale, [f64; 2], f64); 6] = [
    (Logistic, [-30.0, 0.0], 0.02),
    (Logistic, [-30.0, 0.0], 0.12),
    (Logistic, [-5.0, 0.0], 0.02),
    (Logistic, [0.0, 10.0], 0.05),
    (Logistic, [-5.0, 5.0], 0.02),
    (Normalized, [0.0, 30.0], 0.05),
];

pub fn cases() -> impl Iterator<Item = Case> {
    let metrics = [("wilson-pairs", Metric::AScore), ("delta", Metric::NormalizedElo)];
    let fixed =
        iproduct!(metrics, MATCHES, PAIRS).map(|((method, metric), (words, shares), pairs)| {
            let situation = format!("{words}, {} games", 2 * pairs);
            Case::new(method, situation, Aim::HoldsOrWarns, move |dice| {
                score(dice, shares, metric, pairs)
            })
        });
    let precise = MATCHES.map(|(words, shares)| {
        let situation = format!("{words}, stopped at a precision of 0.02");
        Case::new("beta-binomial-sequence", situation, Aim::Conservative, move |dice| {
            stop_when_precise(dice, shares)
        })
    });
    let tests = iproduct!(TESTS, [Hypothesis::H0, Hypothesis::H1]).map(|(test, truth)| {
        let (scale, [elo0, elo1], unlevel) = test;
        let sprt = Sprt { elo0, elo1, scale, alpha: 0.05, beta: 0.05 };
        let (elo, error) = if truth == Hypothesis::H0 { (elo0, "H1") } else { (elo1, "H0") };
        let shares = shares_at(scale, elo, unlevel);
        let (scale, level) = (scale.name(), 100.0 * shares[2]);
        let situation =
            format!("{scale} bounds {elo0},{elo1} with {level:.0}% of pairs level: {error} accepted at {elo}");
        Case::new("sprt", situation, Aim::ErrorRate, move |dice| {
            let (verdict, _) = stopped(StopRule::Sprt(sprt), || scored(dice, shares));
            Study::unwarned(verdict != Stopped::Sprt(truth))
        })
    });
    chain!(fixed, precise, tests)
}

fn stop_when_precise(dice: &mut Dice, thousandths: [u64; 5]) -> Study {
    let (metric, truth) = (Metric::AScore, Pentanomial(thousandths).shares());
    let (_, tally) =
        stopped(StopRule::Precision { half_width: 0.02, metric }, || scored(dice, truth.0));
    Study::of(tally.estimate(metric, sequential()), truth.mean())
}

/// A pair that is not level is won or lost whole. There are more of those if the lead needs them.
fn shares_at(scale: EloScale, elo: f64, unlevel: f64) -> [f64; 5] {
    let won_less_lost = match scale {
        Logistic => 2.0 * score_at(elo) - 1.0,
        Normalized => {
            let deviations = elo / NORMALIZED_ELO_PER_DEVIATION;
            deviations * (unlevel / (1.0 + deviations * deviations)).sqrt()
        }
    };
    let unlevel = unlevel.max(won_less_lost.abs());
    [(unlevel - won_less_lost) / 2.0, 0.0, 1.0 - unlevel, 0.0, (unlevel + won_less_lost) / 2.0]
}
