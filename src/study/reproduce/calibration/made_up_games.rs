//! Made-up games with known odds, put through the real tallies.

use crate::base::dice::Dice;
use crate::experiment::metrics::{Counter, Record, StopCheck, StopRule, Stopped, Tally};
use crate::game::Side;
use crate::stats::{Design, Inference, Pentanomial, RateInterval, Sprt};

pub type Games = [Record; 2];

/// A pair with these winners.
pub fn pair(winners: [Option<Side>; 2]) -> Games {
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
pub fn decided(dice: &mut Dice, chance: f64) -> Games {
    pair([(); 2].map(|()| Some(if dice.chance(chance) { Side::First } else { Side::Second })))
}

/// A pair in which `a` scores 0, ½, 1, 1½ or 2, with these chances.
pub fn scored(dice: &mut Dice, chances: [f64; 5]) -> Games {
    let (first, second) = (Some(Side::First), Some(Side::Second));
    pair(
        [[second, first], [None, first], [first, first], [first, None], [first, second]]
            [draw(dice, chances)],
    )
}

/// A pair whose lengths are skewed and correlated, with a mean of 70 turns.
pub fn timed(dice: &mut Dice) -> Games {
    let shared = dice.below(41);
    pair([None; 2]).map(|record| {
        let tail = (1..).find(|_| dice.chance(1.0 / 26.0));
        Record { turns: tail.map(|tail| 24 + shared + tail), ..record }
    })
}

pub fn tally(design: Design, groups: u64, pairs: u64, mut play: impl FnMut(u64) -> Games) -> Tally {
    let mut counter = Counter::new(design, groups);
    (0..pairs).for_each(|number| counter.add(number, &play(number)));
    counter.tally
}

/// First's chance after a random opening, which is 60% on average.
pub fn opening(dice: &mut Dice) -> f64 {
    0.2 + 0.8 * dice.uniform()
}

pub fn exact() -> Inference {
    Inference { interval: RateInterval::ClopperPearson, ..Inference::default() }
}

pub fn sequential() -> Inference {
    Inference { sequential: true, ..Inference::default() }
}

/// Plays until the rule stops it.
pub fn stopped(rule: StopRule, mut play: impl FnMut() -> Games) -> (Stopped, Tally) {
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

/// Why an SPRT stops when the lead is truly `elo`, on the test's own scale.
pub fn sprt_verdict(dice: &mut Dice, sprt: Sprt, elo: f64) -> Stopped {
    let truth = sprt.likeliest(&Pentanomial([10, 12, 56, 12, 10]).shares(), elo);
    stopped(StopRule::Sprt(sprt), || scored(dice, truth.0)).0
}
