//! Each method at every size from two games up, with few openings, and in sparse leagues.

use itertools::{chain, iproduct};

use super::case::{Aim, Case, Study};
use super::leagues::Fixtures::{Gauntlet, Ladder, RoundRobin, Sparse};
use super::leagues::{MadeUpLeague, OpeningEffect};
use super::made_up_games::{exact, sequential};
use super::studies::{
    ALIKE, CLOSE, LOPSIDED, difference, independent, length, listed, listed_length, on_openings,
    played_twice, prediction, score, settled_difference, watched,
};
use crate::base::dice::Dice;
use crate::experiment::metrics::Metric::{AScore, NormalizedElo};
use crate::stats::Design::{self, Clustered, Independent, Paired, Stratified};
use crate::stats::Inference;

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

pub fn cases() -> impl Iterator<Item = Case> {
    let of_pairs = iproduct!(OF_PAIRS, PAIRS).map(|((method, situation, study), pairs)| {
        Case::new(
            method,
            format!("{situation}, {} games", 2 * pairs),
            Aim::HoldsOrWarns,
            move |d| study(d, pairs),
        )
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
    for (spread, (players, fixtures)) in iproduct!(
        [0.0, 800.0],
        [
            (3, RoundRobin(1)),
            (3, RoundRobin(4)),
            (3, RoundRobin(20)),
            (12, RoundRobin(1)),
            (12, RoundRobin(2)),
            (12, RoundRobin(4)),
            (24, RoundRobin(1)),
            (8, Gauntlet(10)),
            (12, Ladder(10)),
            (40, Sparse(5)),
        ]
    ) {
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
