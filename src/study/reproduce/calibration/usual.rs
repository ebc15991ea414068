//! Each method at the sizes that it is mostly used at, where it needs no warning.

use super::case::Aim::{self, Conservative, ErrorRate, Nominal};
use super::case::{Case, Study};
use super::leagues::{Fixtures, MadeUpLeague, OpeningEffect};
use super::made_up_games::exact;
use super::studies::{
    ALIKE, CLOSE, LOPSIDED, difference, independent, length, listed, listed_length, on_openings,
    played_twice, precise_length, precise_score, prediction, score, sprt_errs, watched,
};
use crate::base::dice::Dice;
use crate::experiment::metrics::Metric::{AScore, Elo, NormalizedElo};
use crate::stats::Design::{Clustered, Independent, Paired, Stratified};
use crate::stats::EloScale::{Logistic, Normalized};
use crate::stats::Hypothesis::{H0, H1};
use crate::stats::Inference;

type Usual = (&'static str, &'static str, Aim, fn(&mut Dice) -> Study);

const ROUND_ROBIN: MadeUpLeague = MadeUpLeague {
    players: 4,
    spread: 270.0,
    fixtures: Fixtures::RoundRobin(200),
    openings: OpeningEffect::None,
};

#[rustfmt::skip]
const CASES: [Usual; 26] = [
    ("wilson", "a rate of 70% in 1,000 games", Nominal, |d| independent(d, 0.7, 500, Inference::default())),
    ("wilson", "a rate of 86% in 200 games", Nominal, |d| independent(d, 0.86, 100, Inference::default())),
    ("wilson", "a rate of 1.16% in 1,000 games", Nominal, |d| independent(d, 0.0116, 500, Inference::default())),
    ("clopper-pearson", "a rate of 86% in 200 games", Conservative, |d| independent(d, 0.86, 100, exact())),
    ("wilson-pairs", "200 pairs whose opening sets the odds", Nominal, |d| on_openings(d, 200, Inference::default())),
    ("wilson-pairs", "200 pairs that each play one game twice", Nominal, |d| played_twice(d, 200)),
    ("wilson-clusters", "24 openings as a sample, 20 pairs each", Nominal, |d| listed(d, Clustered, 24, 20)),
    ("wilson-strata", "24 fixed openings, 20 pairs each", Nominal, |d| listed(d, Stratified, 24, 20)),
    ("wilson-pairs", "the score in a close match of 200 pairs", Nominal, |d| score(d, CLOSE, AScore, 200)),
    ("wilson-pairs", "Elo in a close match of 200 pairs", Nominal, |d| score(d, CLOSE, Elo, 200)),
    ("wilson-pairs", "the score when 98% of 200 pairs end 1-1", Conservative, |d| score(d, ALIKE, AScore, 200)),
    ("wilson-pairs", "the score when 98% of 200 pairs end 2-0", Conservative, |d| score(d, LOPSIDED, AScore, 200)),
    ("delta", "normalized Elo in a close match of 200 pairs", Nominal, |d| score(d, CLOSE, NormalizedElo, 200)),
    ("student-t", "a skewed mean length over 200 pairs", Nominal, |d| length(d, 200, Inference::default())),
    ("student-t-clusters", "a mean length over 24 openings, 20 pairs each", Nominal, |d| listed_length(d, Clustered, 24, 20)),
    ("beta-binomial-sequence", "a score, looked at after every 10 of 1,000 pairs", Conservative, |d| watched(d, 100, 10)),
    ("beta-binomial-sequence", "a score, stopped at a precision of 0.05", Conservative, |d| precise_score(d, 0.05)),
    ("normal-sequence", "a mean length, stopped at a precision of 5 turns", Conservative, |d| precise_length(d, 5.0)),
    ("mover-paired", "two cells of 400 pairs on the same openings", Nominal, |d| difference(d, Paired, 400)),
    ("mover-independent", "two cells of 800 independent games", Nominal, |d| difference(d, Independent, 400)),
    ("ratings", "a rating in a round robin of 4, with 100 pairs a match", Nominal, |d| ROUND_ROBIN.study(d, false)),
    ("prediction", "a study of 200 games, from 1,000 of ours", Conservative, |d| prediction(d, 1000, 200)),
    ("sprt", "logistic bounds 0,30: H1 accepted at 0 Elo", ErrorRate, |d| sprt_errs(d, Logistic, H0)),
    ("sprt", "logistic bounds 0,30: H0 accepted at 30 Elo", ErrorRate, |d| sprt_errs(d, Logistic, H1)),
    ("sprt", "normalized bounds 0,60: H1 accepted at 0", ErrorRate, |d| sprt_errs(d, Normalized, H0)),
    ("sprt", "normalized bounds 0,60: H0 accepted at 60", ErrorRate, |d| sprt_errs(d, Normalized, H1)),
];

pub fn cases() -> impl Iterator<Item = Case> {
    CASES
        .into_iter()
        .map(|(method, situation, aim, simulate)| Case::new(method, situation, aim, simulate))
}
