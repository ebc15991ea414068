//! The kinds of study that are simulated, and what each should come to.

use itertools::{chain, iproduct};

use super::ladder::{Height, MadeUpEngine};
use super::leagues::Fixtures::{Gauntlet, Ladder, RoundRobin, Sparse};
use super::leagues::{MadeUpLeague, OpeningEffect};
use super::studies::{
    ALIKE, CLOSE, LOPSIDED, Study, difference, exact, independent, length, listed, listed_length,
    on_openings, played_twice, precise_length, precise_score, prediction, score, sequential,
    settled_difference, sprt, sprt_errs, tested, watched,
};
use crate::base::dice::Dice;
use crate::base::input::Named;
use crate::experiment::metrics::Metric;
use crate::experiment::metrics::Metric::{AScore, Elo, NormalizedElo};
use crate::render::table::percent;
use crate::stats::Design::{self, Clustered, Independent, Paired, Stratified};
use crate::stats::EloScale::{Logistic, Normalized};
use crate::stats::Hypothesis::{H0, H1};
use crate::stats::{EloScale, Hypothesis, Inference, NORMALIZED_ELO_PER_DEVIATION, score_at};

/// What the share of successes should be.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// Coverage from 93% to 97%.
    Nominal,
    /// Coverage of at least 93%, and by design often much more.
    Conservative,
    /// At least 93% of the studies hold the truth, or warn that they may not.
    HoldsOrWarns,
    /// An error rate of 5%, or up to 2 points more.
    ErrorRate,
}

pub struct Case {
    pub method: &'static str,
    pub situation: String,
    pub aim: Aim,
    pub simulate: Box<dyn Fn(&mut Dice) -> Study + Sync>,
}

impl Case {
    pub fn all() -> impl Iterator<Item = Self> {
        chain!(usual(), sweep(), nearly_level(), on_a_ladder())
    }

    fn new(
        method: &'static str,
        situation: impl Into<String>,
        aim: Aim,
        simulate: impl Fn(&mut Dice) -> Study + Sync + 'static,
    ) -> Self {
        Self { method, situation: situation.into(), aim, simulate: Box::new(simulate) }
    }
}

type Usual = (&'static str, &'static str, Aim, fn(&mut Dice) -> Study);

const ROUND_ROBIN: MadeUpLeague = MadeUpLeague {
    players: 4,
    spread: 270.0,
    fixtures: RoundRobin(200),
    openings: OpeningEffect::None,
};

#[rustfmt::skip]
const USUAL: [Usual; 26] = [
    ("wilson", "a rate of 70% in 1,000 games", Aim::Nominal, |d| independent(d, 0.7, 500, Inference::default())),
    ("wilson", "a rate of 86% in 200 games", Aim::Nominal, |d| independent(d, 0.86, 100, Inference::default())),
    ("wilson", "a rate of 1.16% in 1,000 games", Aim::Nominal, |d| independent(d, 0.0116, 500, Inference::default())),
    ("clopper-pearson", "a rate of 86% in 200 games", Aim::Conservative, |d| independent(d, 0.86, 100, exact())),
    ("wilson-pairs", "200 pairs whose opening sets the odds", Aim::Nominal, |d| on_openings(d, 200, Inference::default())),
    ("wilson-pairs", "200 pairs that each play one game twice", Aim::Nominal, |d| played_twice(d, 200)),
    ("wilson-clusters", "24 openings as a sample, 20 pairs each", Aim::Nominal, |d| listed(d, Clustered, 24, 20)),
    ("wilson-strata", "24 fixed openings, 20 pairs each", Aim::Nominal, |d| listed(d, Stratified, 24, 20)),
    ("wilson-pairs", "the score in a close match of 200 pairs", Aim::Nominal, |d| score(d, CLOSE, AScore, 200)),
    ("wilson-pairs", "Elo in a close match of 200 pairs", Aim::Nominal, |d| score(d, CLOSE, Elo, 200)),
    ("wilson-pairs", "the score when 98% of 200 pairs end 1-1", Aim::Conservative, |d| score(d, ALIKE, AScore, 200)),
    ("wilson-pairs", "the score when 98% of 200 pairs end 2-0", Aim::Conservative, |d| score(d, LOPSIDED, AScore, 200)),
    ("delta", "normalized Elo in a close match of 200 pairs", Aim::Nominal, |d| score(d, CLOSE, NormalizedElo, 200)),
    ("student-t", "a skewed mean length over 200 pairs", Aim::Nominal, |d| length(d, 200, Inference::default())),
    ("student-t-clusters", "a mean length over 24 openings, 20 pairs each", Aim::Nominal, |d| listed_length(d, Clustered, 24, 20)),
    ("beta-binomial-sequence", "a score, looked at after every 10 of 1,000 pairs", Aim::Conservative, |d| watched(d, 100, 10)),
    ("beta-binomial-sequence", "a score, stopped at a precision of 0.05", Aim::Conservative, |d| precise_score(d, CLOSE, 0.05)),
    ("normal-sequence", "a mean length, stopped at a precision of 5 turns", Aim::Conservative, |d| precise_length(d, 5.0)),
    ("mover-paired", "two cells of 400 pairs on the same openings", Aim::Nominal, |d| difference(d, Paired, 400)),
    ("mover-independent", "two cells of 800 independent games", Aim::Nominal, |d| difference(d, Independent, 400)),
    ("ratings", "a rating in a round robin of 4, with 100 pairs a match", Aim::Nominal, |d| ROUND_ROBIN.study(d, false)),
    ("prediction", "a study of 200 games, from 1,000 of ours", Aim::Conservative, |d| prediction(d, 1000, 200)),
    ("sprt", "logistic bounds 0,30: H1 accepted at 0 Elo", Aim::ErrorRate, |d| sprt_errs(d, Logistic, H0)),
    ("sprt", "logistic bounds 0,30: H0 accepted at 30 Elo", Aim::ErrorRate, |d| sprt_errs(d, Logistic, H1)),
    ("sprt", "normalized bounds 0,60: H1 accepted at 0", Aim::ErrorRate, |d| sprt_errs(d, Normalized, H0)),
    ("sprt", "normalized bounds 0,60: H0 accepted at 60", Aim::ErrorRate, |d| sprt_errs(d, Normalized, H1)),
];

/// Each method at the sizes that it is mostly used at, where it needs no warning.
fn usual() -> impl Iterator<Item = Case> {
    let case =
        |(method, situation, aim, simulate): Usual| Case::new(method, situation, aim, simulate);
    USUAL.into_iter().map(case)
}

const PAIRS: [u64; 9] = [1, 2, 3, 5, 10, 25, 50, 100, 250];
const OPENINGS: [u64; 5] = [2, 4, 10, 24, 100];
const PAIRS_FOR_AN_OPENING: [u64; 4] = [1, 2, 5, 20];

type OfPairs = (&'static str, &'static str, fn(&mut Dice, u64) -> Study);
type OfList = (&'static str, &'static str, Design, fn(&mut Dice, Design, u64, u64) -> Study);

#[rustfmt::skip]
const OF_PAIRS: [OfPairs; 21] = [
    ("wilson", "a rate of 50% on one opening", |d, n| independent(d, 0.5, n, Inference::default())),
    ("wilson", "a rate of 86% on one opening", |d, n| independent(d, 0.86, n, Inference::default())),
    ("wilson", "a rate of 1.16% on one opening", |d, n| independent(d, 0.0116, n, Inference::default())),
    ("clopper-pearson", "a rate of 50% on one opening", |d, n| independent(d, 0.5, n, exact())),
    ("clopper-pearson", "a rate of 1.16% on one opening", |d, n| independent(d, 0.0116, n, exact())),
    ("clopper-pearson-effective", "openings that set the odds", |d, n| on_openings(d, n, exact())),
    ("wilson-pairs", "openings that set the odds", |d, n| on_openings(d, n, Inference::default())),
    ("wilson-pairs", "each game played twice", played_twice),
    ("wilson-pairs", "a close match", |d, n| score(d, CLOSE, AScore, n)),
    ("wilson-pairs", "98% of pairs end 1-1", |d, n| score(d, ALIKE, AScore, n)),
    ("wilson-pairs", "98% of pairs end 2-0", |d, n| score(d, LOPSIDED, AScore, n)),
    ("delta", "a close match", |d, n| score(d, CLOSE, NormalizedElo, n)),
    ("delta", "98% of pairs end 1-1", |d, n| score(d, ALIKE, NormalizedElo, n)),
    ("delta", "98% of pairs end 2-0", |d, n| score(d, LOPSIDED, NormalizedElo, n)),
    ("student-t", "a skewed length", |d, n| length(d, n, Inference::default())),
    ("normal-sequence", "a skewed length", |d, n| length(d, n, sequential())),
    ("beta-binomial-sequence", "a score, looked at five times", |d, n| watched(d, n.min(5), n.div_ceil(5))),
    ("mover-paired", "openings that set the odds", |d, n| difference(d, Paired, n)),
    ("mover-paired", "24 openings that settle the games", settled_difference),
    ("mover-independent", "independent games", |d, n| difference(d, Independent, n)),
    ("prediction", "a study as large as ours", |d, n| prediction(d, 2 * n, 2 * n)),
];

const OF_LISTS: [OfList; 4] = [
    ("wilson-clusters", "sampled", Clustered, listed),
    ("wilson-strata", "fixed", Stratified, listed),
    ("student-t-clusters", "sampled", Clustered, listed_length),
    ("student-t-strata", "fixed", Stratified, listed_length),
];

/// Each method at every size from two games up, with few openings, and in sparse leagues.
fn sweep() -> impl Iterator<Item = Case> {
    let of_pairs = iproduct!(OF_PAIRS, PAIRS).map(|((method, situation, study), pairs)| {
        let situation = format!("{situation}, {} games", 2 * pairs);
        Case::new(method, situation, Aim::HoldsOrWarns, move |dice| study(dice, pairs))
    });
    let lists = iproduct!(OF_LISTS, OPENINGS, PAIRS_FOR_AN_OPENING);
    let of_lists = lists.map(|((method, kind, design, study), openings, pairs)| {
        let situation = format!("{openings} {kind} openings, {} games each", 2 * pairs);
        Case::new(method, situation, Aim::HoldsOrWarns, move |d| study(d, design, openings, pairs))
    });
    let measures = [("ratings", false), ("ratings-first-move", true)];
    let of_leagues = iproduct!(measures, leagues()).map(|((method, of_first_move), league)| {
        Case::new(method, league.describe(), Aim::HoldsOrWarns, move |d| {
            league.study(d, of_first_move)
        })
    });
    chain!(of_pairs, of_lists, of_leagues)
}

fn leagues() -> Vec<MadeUpLeague> {
    let mut leagues = Vec::new();
    let mut add = |players, spread, fixtures, openings| {
        leagues.push(MadeUpLeague { players, spread, fixtures, openings })
    };
    let round_robins = [(3, 1), (3, 4), (3, 20), (12, 1), (12, 2), (12, 4), (24, 1)]
        .map(|(players, games)| (players, RoundRobin(games)));
    let others = [(8, Gauntlet(10)), (12, Ladder(10)), (40, Sparse(5))];
    for (spread, (players, fixtures)) in iproduct!([0.0, 800.0], chain(round_robins, others)) {
        add(players, spread, fixtures, OpeningEffect::None);
    }
    for openings in [1, 2, 4, 25] {
        add(6, 0.0, RoundRobin(2 * openings), OpeningEffect::Sampled);
    }
    for (openings, rounds) in iproduct!([2, 4], [1, 10]) {
        add(6, 0.0, RoundRobin(2 * openings * rounds), OpeningEffect::Fixed(openings));
    }
    leagues
}

/// Pair scores in thousandths. Rare pairs that all go one way are the hardest to allow for.
const MATCHES: [(&str, [u64; 5]); 3] = [
    ("99.5% of pairs are level and the rest are lost", [5, 0, 995, 0, 0]),
    ("98% of pairs are level and the rest are lost", [20, 0, 980, 0, 0]),
    ("95% of pairs are level", [10, 10, 950, 15, 15]),
];
const LEVEL_PAIRS: [u64; 4] = [10, 50, 250, 1000];

/// The scale, the bounds, and the least share of pairs that are not level.
const TESTS: [(EloScale, [f64; 2], f64); 6] = [
    (Logistic, [-30.0, 0.0], 0.02),
    (Logistic, [-30.0, 0.0], 0.12),
    (Logistic, [-5.0, 0.0], 0.02),
    (Logistic, [0.0, 10.0], 0.05),
    (Logistic, [-5.0, 5.0], 0.02),
    (Normalized, [0.0, 30.0], 0.05),
];

/// Where nearly every pair is level, as between two versions that have the same luck.
fn nearly_level() -> impl Iterator<Item = Case> {
    let metrics = [("wilson-pairs", Metric::AScore), ("delta", Metric::NormalizedElo)];
    let matches = iproduct!(metrics, MATCHES, LEVEL_PAIRS);
    let fixed = matches.map(|((method, metric), (words, shares), pairs)| {
        let situation = format!("{words}, {} games", 2 * pairs);
        Case::new(method, situation, Aim::HoldsOrWarns, move |d| score(d, shares, metric, pairs))
    });
    let precise = MATCHES.map(|(words, shares)| {
        let situation = format!("{words}, stopped at a precision of 0.02");
        Case::new("beta-binomial-sequence", situation, Aim::Conservative, move |dice| {
            precise_score(dice, shares, 0.02)
        })
    });
    let tests = iproduct!(TESTS, [Hypothesis::H0, Hypothesis::H1]).map(|(test, truth)| {
        let (scale, [elo0, elo1], unlevel) = test;
        let (elo, error) = if truth == Hypothesis::H0 { (elo0, "H1") } else { (elo1, "H0") };
        let shares = shares_at(scale, elo, unlevel);
        let level = 100.0 * shares[2];
        let name = scale.name();
        let situation = format!(
            "{name} bounds {elo0},{elo1} with {level:.0}% of pairs level: {error} accepted at {elo}"
        );
        Case::new("sprt", situation, Aim::ErrorRate, move |dice| {
            tested(dice, sprt(scale, elo0, elo1), shares, truth)
        })
    });
    chain!(fixed, precise, tests)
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

/// Each has 20 games. The usual number is 100.
const ROUNDS: [u64; 5] = [1, 5, 20, 100, 400];
/// The share of its pairs in which a new version plays otherwise, and by how many Elo better.
const VERSIONS: [(f64, f64); 3] = [(1.0, 50.0), (0.1, -300.0), (0.01, -1000.0)];

/// What `rate` gives: a rating, and its change from one version to the next.
fn on_a_ladder() -> impl Iterator<Item = Case> {
    let aim = |rounds| if rounds < 20 { Aim::HoldsOrWarns } else { Aim::Conservative };
    let fixed = iproduct!(Height::ALL, ROUNDS).map(move |(height, rounds)| {
        let engine = MadeUpEngine::new(height, 0.0);
        let situation = format!("{}, {} games", height.describe(), 20 * rounds);
        Case::new("ladder", situation, aim(rounds), move |dice| engine.rated(dice, rounds))
    });
    let precise = Height::ALL.map(|height| {
        let engine = MadeUpEngine::new(height, 0.0);
        let situation = format!("{}, stopped at a precision of 30", height.describe());
        Case::new("ladder", situation, Aim::Conservative, move |dice| engine.rated_to(dice, 30.0))
    });
    let steps = iproduct!([Height::Middle, Height::Top], VERSIONS, [5, 20, 100]);
    let steps = steps.map(move |(height, (share, more), rounds)| {
        let [old, new] = [0.0, more].map(|more| MadeUpEngine::new(height, more));
        let (engine, share_in_words, games) = (height.describe(), percent(share), 20 * rounds);
        let situation = format!("{engine} changes {share_in_words} of its pairs, {games} games");
        Case::new("ladder-change", situation, aim(rounds), move |dice| {
            old.changed(dice, &new, share, rounds)
        })
    });
    chain!(fixed, precise, steps)
}
