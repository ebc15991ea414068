//! Simulated studies at any size: made-up games with known odds, put through the real tallies.

use crate::base::dice::Dice;
use crate::experiment::metrics::{Counter, Metric, Record, StopCheck, StopRule, Stopped, Tally};
use crate::game::Side;
use crate::stats::contrast::{Term, combine};
use crate::stats::{
    Confidence, Design, EloScale, Hypothesis, Inference, IntervalEstimate, Pentanomial,
    RateInterval, Sprt, elo, predicted_counts,
};

type Games = [Record; 2];

/// A pair with these winners.
fn pair(winners: [Option<Side>; 2]) -> Games {
    [0, 1].map(|game| Record::bare(Side::of_turn(game), winners[game], None))
}

/// The index of one of several outcomes, by their chances.
pub fn draw<const N: usize>(dice: &mut Dice, chances: [f64; N]) -> usize {
    let mut left = dice.uniform() * chances.iter().sum::<f64>();
    let reached = chances.iter().position(|chance| {
        left -= chance;
        left < 0.0
    });
    reached.unwrap_or(N - 1)
}

/// Two games with no draws, each of which first wins with this chance.
fn decided(dice: &mut Dice, chance: f64) -> Games {
    pair([(); 2].map(|()| Some(if dice.chance(chance) { Side::First } else { Side::Second })))
}

/// A pair in which `a` scores 0, ½, 1, 1½ or 2, with these chances.
fn scored(dice: &mut Dice, chances: [f64; 5]) -> Games {
    let (first, second) = (Some(Side::First), Some(Side::Second));
    let winners = [[second, first], [None, first], [first, first], [first, None], [first, second]];
    pair(winners[draw(dice, chances)])
}

/// A pair whose lengths are skewed and correlated, with a mean of 70 turns.
fn timed(dice: &mut Dice) -> Games {
    let shared = dice.below(41);
    pair([None; 2]).map(|record| {
        let tail = (1..).find(|_| dice.chance(1.0 / 26.0));
        Record { turns: tail.map(|tail| 24 + shared + tail), ..record }
    })
}

fn tally(design: Design, groups: u64, pairs: u64, mut play: impl FnMut(u64) -> Games) -> Tally {
    let mut counter = Counter::new(design, groups);
    (0..pairs).for_each(|number| counter.add(number, &play(number)));
    counter.tally
}

/// First's chance after a random opening, which is 60% on average.
fn opening(dice: &mut Dice) -> f64 {
    0.2 + 0.8 * dice.uniform()
}

pub fn exact() -> Inference {
    Inference { interval: RateInterval::ClopperPearson, ..Inference::default() }
}

pub fn sequential() -> Inference {
    Inference { sequential: true, ..Inference::default() }
}

/// Plays until the rule stops it.
fn stopped(rule: StopRule, mut play: impl FnMut() -> Games) -> (Stopped, Tally) {
    let (mut counter, mut watch) =
        (Counter::new(Design::Paired, 1), StopCheck::new(rule, sequential(), None));
    loop {
        let games = play();
        counter.add(0, &games);
        if let Some(reason) = watch.check(&games, &counter.tally) {
            return (reason, counter.tally);
        }
    }
}

const FIRST_WIN: Metric = Metric::Win(Side::First);
/// Pair scores in hundredths: as in a close match, and as where the first move decides nearly all.
pub const CLOSE: [u64; 5] = [8, 7, 50, 18, 17];
pub const ALIKE: [u64; 5] = [0, 0, 98, 1, 1];
pub const LOPSIDED: [u64; 5] = [0, 0, 1, 1, 98];
/// That of `timed`.
const MEAN_LENGTH: f64 = 70.0;

/// How one simulated study went.
#[derive(Clone, Copy)]
pub struct Study {
    /// Its interval held the truth, or in a case of an error rate its test erred.
    pub succeeds: bool,
    pub warns: bool,
}

impl Study {
    /// Giving no interval is no miss.
    pub fn of(estimate: IntervalEstimate, truth: f64) -> Self {
        let succeeds = estimate.interval.is_none_or(|interval| interval.contains(truth));
        Self { succeeds, warns: estimate.is_rough }
    }

    pub fn unwarned(succeeds: bool) -> Self {
        Self { succeeds, warns: false }
    }
}

fn judge(tally: &Tally, metric: Metric, inference: Inference, truth: f64) -> Study {
    Study::of(tally.estimate(metric, inference), truth)
}

pub fn independent(dice: &mut Dice, rate: f64, pairs: u64, inference: Inference) -> Study {
    let tally = tally(Design::Independent, 1, pairs, |_| decided(dice, rate));
    judge(&tally, FIRST_WIN, inference, rate)
}

pub fn on_openings(dice: &mut Dice, pairs: u64, inference: Inference) -> Study {
    let play = |_| {
        let chance = opening(dice);
        decided(dice, chance)
    };
    judge(&tally(Design::Paired, 1, pairs, play), FIRST_WIN, inference, 0.6)
}

pub fn played_twice(dice: &mut Dice, pairs: u64) -> Study {
    let tally = tally(Design::Paired, 1, pairs, |_| pair([decided(dice, 0.6)[0].kind.winner; 2]));
    judge(&tally, FIRST_WIN, Inference::default(), 0.6)
}

pub fn listed(dice: &mut Dice, design: Design, openings: u64, pairs_each: u64) -> Study {
    let chances: Vec<_> = (0..openings).map(|_| opening(dice)).collect();
    let play = |number| decided(dice, chances[(number % openings) as usize]);
    let tally = tally(design, openings, openings * pairs_each, play);
    let own_mean = chances.iter().sum::<f64>() / openings as f64;
    let truth = if design == Design::Clustered { 0.6 } else { own_mean };
    judge(&tally, FIRST_WIN, Inference::default(), truth)
}

pub fn score(dice: &mut Dice, odds: [u64; 5], metric: Metric, pairs: u64) -> Study {
    let shares = Pentanomial(odds).shares();
    let truth = match metric {
        Metric::Elo => elo(shares.mean()),
        Metric::NormalizedElo => shares.normalized_elo(),
        _ => shares.mean(),
    };
    let tally = tally(Design::Paired, 1, pairs, |_| scored(dice, shares.0));
    judge(&tally, metric, Inference::default(), truth)
}

pub fn length(dice: &mut Dice, pairs: u64, inference: Inference) -> Study {
    judge(&tally(Design::Paired, 1, pairs, |_| timed(dice)), Metric::Turns, inference, MEAN_LENGTH)
}

pub fn listed_length(dice: &mut Dice, design: Design, openings: u64, pairs_each: u64) -> Study {
    let extra: Vec<_> = (0..openings).map(|_| dice.below(21)).collect();
    let longer = |number: u64| {
        timed(dice).map(|mut game| {
            game.turns = game.turns.map(|turns| turns + extra[(number % openings) as usize]);
            game
        })
    };
    let tally = tally(design, openings, openings * pairs_each, longer);
    let own_mean = f64::from(extra.iter().sum::<u32>()) / openings as f64;
    let truth = MEAN_LENGTH + if design == Design::Clustered { 10.0 } else { own_mean };
    judge(&tally, Metric::Turns, Inference::default(), truth)
}

/// It succeeds only if every look does.
pub fn watched(dice: &mut Dice, looks: u64, pairs_between: u64) -> Study {
    let (mut counter, truth) = (Counter::new(Design::Paired, 1), Pentanomial(CLOSE).shares());
    Study::unwarned((0..looks).all(|_| {
        (0..pairs_between).for_each(|_| counter.add(0, &scored(dice, truth.0)));
        judge(&counter.tally, Metric::AScore, sequential(), truth.mean()).succeeds
    }))
}

pub fn precise_score(dice: &mut Dice, odds: [u64; 5], half_width: f64) -> Study {
    let (metric, truth) = (Metric::AScore, Pentanomial(odds).shares());
    let (_, tally) = stopped(StopRule::Precision { half_width, metric }, || scored(dice, truth.0));
    judge(&tally, metric, sequential(), truth.mean())
}

pub fn precise_length(dice: &mut Dice, half_width: f64) -> Study {
    let (_, tally) =
        stopped(StopRule::Precision { half_width, metric: Metric::Turns }, || timed(dice));
    judge(&tally, Metric::Turns, sequential(), MEAN_LENGTH)
}

fn contrast(tallies: [Tally; 2], truth: f64) -> Study {
    let terms = [(1.0, &tallies[0]), (-1.0, &tallies[1])].map(|(weight, tally)| Term {
        weight,
        estimate: tally.estimate(FIRST_WIN, Inference::default()),
        sample: tally.sample(FIRST_WIN),
    });
    Study::of(combine(&terms, Confidence::default()), truth)
}

pub fn difference(dice: &mut Dice, design: Design, pairs: u64) -> Study {
    let chance = |_| if design == Design::Paired { opening(dice) } else { 0.6 };
    let chances: Vec<f64> = (0..pairs).map(chance).collect();
    let cell = |less: f64| {
        tally(design, 256, pairs, |number| decided(dice, chances[number as usize] - less))
    };
    contrast([0.0, 0.1].map(cell), 0.1)
}

/// Engines with no randomness, on openings that are drawn from only 24.
pub fn settled_difference(dice: &mut Dice, pairs: u64) -> Study {
    let first_wins = [0.7, 0.4].map(|chance| [(); 24].map(|()| dice.chance(chance)));
    let drawn: Vec<_> = (0..pairs).map(|_| dice.below(24) as usize).collect();
    let cell = |wins: [bool; 24]| {
        let winner =
            |number: u64| if wins[drawn[number as usize]] { Side::First } else { Side::Second };
        tally(Design::Paired, 256, pairs, |number| pair([Some(winner(number)); 2]))
    };
    let [one, other] = first_wins.map(|wins| wins.iter().filter(|&&won| won).count() as f64 / 24.0);
    contrast(first_wins.map(cell), one - other)
}

pub fn prediction(dice: &mut Dice, ours: u64, theirs: u64) -> Study {
    let mut count = |games: u64| (0..games).filter(|_| dice.chance(0.86)).count() as u64;
    let predicted =
        predicted_counts(count(ours) as f64, ours as f64, theirs, Confidence::default());
    Study::unwarned(predicted.contains(&count(theirs)))
}

pub fn sprt_errs(dice: &mut Dice, scale: EloScale, truth: Hypothesis) -> Study {
    let elo1 = if scale == EloScale::Logistic { 30.0 } else { 60.0 };
    let test = sprt(scale, 0.0, elo1);
    let elo = if truth == Hypothesis::H0 { 0.0 } else { elo1 };
    let shares = test.likeliest(&Pentanomial([10, 12, 56, 12, 10]).shares(), elo);
    tested(dice, test, shares.0, truth)
}

pub fn sprt(scale: EloScale, elo0: f64, elo1: f64) -> Sprt {
    Sprt { elo0, elo1, scale, alpha: 0.05, beta: 0.05 }
}

/// Whether a test errs on pairs whose scores have these chances.
pub fn tested(dice: &mut Dice, test: Sprt, chances: [f64; 5], truth: Hypothesis) -> Study {
    let (verdict, _) = stopped(StopRule::Sprt(test), || scored(dice, chances));
    Study::unwarned(verdict != Stopped::Sprt(truth))
}
