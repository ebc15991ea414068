//! The simulated studies: one for each kind of interval, at the usual sizes and the awkward ones.

use super::world::{
    covers, decided, draw, pair, scored, sequential, sprt_verdict, stopped, tally, timed,
};
use crate::dice::{Dice, Key};
use crate::game::Side;
use crate::measure::{Counter, Metric, StopRule, Stopped};
use crate::stats::contrast::{Term, combine};
use crate::stats::ratings::{League, Meeting};
use crate::stats::{
    Confidence, Design, EloScale, Hypothesis, Inference, Pentanomial, RateInterval, Sprt, elo,
    predicted_counts,
};

const FIRST_WIN: Metric = Metric::Win(Side::First);
/// Pair scores in hundredths: as in a close match, and as where the first move decides nearly all.
const CLOSE: [u64; 5] = [8, 7, 50, 18, 17];
const ALIKE: [u64; 5] = [0, 0, 98, 1, 1];
const LOPSIDED: [u64; 5] = [0, 0, 1, 1, 98];

/// What the share of successes should be.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// Coverage from 93% to 97%.
    Nominal,
    /// Coverage of at least 93%, and by design often much more.
    Conservative,
    /// An error rate of 5%, or up to 2 points more.
    ErrorRate,
}

pub struct Case {
    pub method: &'static str,
    pub situation: &'static str,
    pub aim: Aim,
    /// One simulated study: whether its interval held the truth, or its test erred.
    pub trial: fn(&mut Dice) -> bool,
}

const fn case(
    method: &'static str,
    situation: &'static str,
    aim: Aim,
    trial: fn(&mut Dice) -> bool,
) -> Case {
    Case { method, situation, aim, trial }
}

pub const CASES: [Case; 26] = [
    case("wilson", "a rate of 70% in 1,000 games", Aim::Nominal, |d| {
        independent(d, 0.7, 500, RateInterval::Wilson)
    }),
    case("wilson", "a rate of 86% in 200 games", Aim::Nominal, |d| {
        independent(d, 0.86, 100, RateInterval::Wilson)
    }),
    case("wilson", "a rate of 1.16% in 1,000 games", Aim::Nominal, |d| {
        independent(d, 0.0116, 500, RateInterval::Wilson)
    }),
    case("clopper-pearson", "a rate of 86% in 200 games", Aim::Conservative, |d| {
        independent(d, 0.86, 100, RateInterval::ClopperPearson)
    }),
    case("wilson-pairs", "200 pairs whose opening sets the odds", Aim::Nominal, |dice| {
        let tally = tally(Design::Paired, 1, 200, |_| {
            let chance = opening(dice);
            decided(dice, chance)
        });
        covers(&tally, FIRST_WIN, Inference::default(), 0.6)
    }),
    case("wilson-pairs", "200 pairs that each play one game twice", Aim::Nominal, |dice| {
        let tally = tally(Design::Paired, 1, 200, |_| pair([decided(dice, 0.6)[0].kind.winner; 2]));
        covers(&tally, FIRST_WIN, Inference::default(), 0.6)
    }),
    case("wilson-clusters", "24 openings as a sample, 20 pairs each", Aim::Nominal, |d| {
        listed(d, Design::Clustered)
    }),
    case("wilson-strata", "24 fixed openings, 20 pairs each", Aim::Nominal, |d| {
        listed(d, Design::Stratified)
    }),
    case("wilson-pairs", "the score in a close match of 200 pairs", Aim::Nominal, |d| {
        score(d, CLOSE, Metric::AScore)
    }),
    case("wilson-pairs", "Elo in a close match of 200 pairs", Aim::Nominal, |d| {
        score(d, CLOSE, Metric::Elo)
    }),
    case("wilson-pairs", "the score when 98% of 200 pairs end 1-1", Aim::Conservative, |d| {
        score(d, ALIKE, Metric::AScore)
    }),
    case("wilson-pairs", "the score when 98% of 200 pairs end 2-0", Aim::Conservative, |d| {
        score(d, LOPSIDED, Metric::AScore)
    }),
    case("delta", "normalized Elo in a close match of 200 pairs", Aim::Nominal, |d| {
        score(d, CLOSE, Metric::NormalizedElo)
    }),
    case("student-t", "a skewed mean length over 200 pairs", Aim::Nominal, |dice| {
        covers(
            &tally(Design::Paired, 1, 200, |_| timed(dice)),
            Metric::Turns,
            Inference::default(),
            70.0,
        )
    }),
    case(
        "student-t-clusters",
        "a mean length over 24 openings, 20 pairs each",
        Aim::Nominal,
        |dice| {
            let extra = [(); 24].map(|()| dice.below(21));
            let longer = |number: u64| {
                timed(dice).map(|mut game| {
                    game.turns = game.turns.map(|turns| turns + extra[number as usize % 24]);
                    game
                })
            };
            covers(
                &tally(Design::Clustered, 24, 480, longer),
                Metric::Turns,
                Inference::default(),
                80.0,
            )
        },
    ),
    case(
        "beta-binomial-sequence",
        "a score, looked at after every 10 of 1,000 pairs",
        Aim::Conservative,
        |dice| {
            let (mut counter, truth) =
                (Counter::new(Design::Paired, 1), Pentanomial(CLOSE).shares());
            (0..100).all(|_| {
                (0..10).for_each(|_| counter.add(0, &scored(dice, truth.0)));
                covers(&counter.tally, Metric::AScore, sequential(), truth.mean())
            })
        },
    ),
    case(
        "beta-binomial-sequence",
        "a score, stopped at a precision of 0.05",
        Aim::Conservative,
        |dice| {
            let (rule, truth) = (
                StopRule::Precision { half_width: 0.05, metric: Metric::AScore },
                Pentanomial(CLOSE).shares(),
            );
            covers(
                &stopped(rule, || scored(dice, truth.0)).1,
                Metric::AScore,
                sequential(),
                truth.mean(),
            )
        },
    ),
    case(
        "normal-sequence",
        "a mean length, stopped at a precision of 5 turns",
        Aim::Conservative,
        |dice| {
            let rule = StopRule::Precision { half_width: 5.0, metric: Metric::Turns };
            covers(&stopped(rule, || timed(dice)).1, Metric::Turns, sequential(), 70.0)
        },
    ),
    case("mover-paired", "two cells of 400 pairs on the same openings", Aim::Nominal, |d| {
        difference(d, Design::Paired)
    }),
    case("mover-independent", "two cells of 800 independent games", Aim::Nominal, |d| {
        difference(d, Design::Independent)
    }),
    case(
        "bootstrap",
        "a rating in a round robin of 4, with 100 pairs a match",
        Aim::Nominal,
        rating,
    ),
    case("prediction", "a study of 200 games, from 1,000 of ours", Aim::Conservative, |dice| {
        let mut count = |games: u64| (0..games).filter(|_| dice.chance(0.86)).count() as u64;
        predicted_counts(count(1000) as f64, 1000.0, 200, Confidence::default())
            .contains(&count(200))
    }),
    case("sprt", "logistic bounds 0,30: H1 accepted at 0 Elo", Aim::ErrorRate, |d| {
        errs(d, EloScale::Logistic, Hypothesis::H0)
    }),
    case("sprt", "logistic bounds 0,30: H0 accepted at 30 Elo", Aim::ErrorRate, |d| {
        errs(d, EloScale::Logistic, Hypothesis::H1)
    }),
    case("sprt", "normalized bounds 0,60: H1 accepted at 0", Aim::ErrorRate, |d| {
        errs(d, EloScale::Normalized, Hypothesis::H0)
    }),
    case("sprt", "normalized bounds 0,60: H0 accepted at 60", Aim::ErrorRate, |d| {
        errs(d, EloScale::Normalized, Hypothesis::H1)
    }),
];

/// First's chance after a random opening, which is 60% on average.
fn opening(dice: &mut Dice) -> f64 {
    0.2 + 0.8 * dice.uniform()
}

fn independent(dice: &mut Dice, rate: f64, pairs: u64, interval: RateInterval) -> bool {
    let tally = tally(Design::Independent, 1, pairs, |_| decided(dice, rate));
    covers(&tally, FIRST_WIN, Inference { interval, ..Inference::default() }, rate)
}

fn listed(dice: &mut Dice, design: Design) -> bool {
    let chances = [(); 24].map(|()| opening(dice));
    let tally = tally(design, 24, 480, |number| decided(dice, chances[number as usize % 24]));
    let truth = if design == Design::Clustered { 0.6 } else { chances.iter().sum::<f64>() / 24.0 };
    covers(&tally, FIRST_WIN, Inference::default(), truth)
}

fn score(dice: &mut Dice, hundredths: [u64; 5], metric: Metric) -> bool {
    let shares = Pentanomial(hundredths).shares();
    let truth = match metric {
        Metric::Elo => elo(shares.mean()),
        Metric::NormalizedElo => shares.normalized_elo(),
        _ => shares.mean(),
    };
    covers(
        &tally(Design::Paired, 1, 200, |_| scored(dice, shares.0)),
        metric,
        Inference::default(),
        truth,
    )
}

fn difference(dice: &mut Dice, design: Design) -> bool {
    let chance = |_| if design == Design::Paired { opening(dice) } else { 0.6 };
    let chances: Vec<f64> = (0..400).map(chance).collect();
    let terms = [(1.0, 0.0), (-1.0, 0.1)].map(|(weight, less)| {
        let tally =
            tally(design, 256, 400, |number| decided(dice, chances[number as usize] - less));
        Term {
            weight,
            estimate: tally.estimate(FIRST_WIN, Inference::default()),
            sample: tally.sample(FIRST_WIN),
        }
    });
    combine(&terms, Confidence::default()).interval.is_some_and(|interval| interval.contains(0.1))
}

fn rating(dice: &mut Dice) -> bool {
    // The ratings, then the value of the first move.
    const TRUTH: [f64; 5] = [150.0, 20.0, -50.0, -120.0, 100.0];
    let meet = |(first, second): (usize, usize)| {
        let odds = 10f64.powf((TRUTH[first] - TRUTH[second] + TRUTH[4]) / 800.0);
        let game = |_| {
            let result = draw(dice, [odds, 0.4, 1.0 / odds]);
            [0, 1, 2].map(|index| u64::from(index == result))
        };
        Meeting { first, second, groups: (0..100).map(game).collect() }
    };
    let meetings = itertools::iproduct!(0..4, 0..4).filter(|(a, b)| a != b).map(meet).collect();
    let (league, asked) = (League { players: 4, meetings, anchor: None }, dice.below(5) as usize);
    let key = Key::new(dice.below(u32::MAX).into(), "bootstrap");
    league.rate(key, Confidence::default())[asked].interval.contains(TRUTH[asked])
}

fn errs(dice: &mut Dice, scale: EloScale, truth: Hypothesis) -> bool {
    let elo1 = if scale == EloScale::Logistic { 30.0 } else { 60.0 };
    let sprt = Sprt { elo0: 0.0, elo1, scale, alpha: 0.05, beta: 0.05 };
    sprt_verdict(dice, sprt, if truth == Hypothesis::H0 { 0.0 } else { elo1 })
        != Stopped::Sprt(truth)
}
