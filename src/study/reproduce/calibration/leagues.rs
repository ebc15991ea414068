//! Simulated leagues.

use std::collections::BTreeMap;

use itertools::iproduct;

use super::studies::{Study, draw};
use crate::base::dice::{Dice, Key};
use crate::stats::Confidence;
use crate::stats::ratings::{League, Meeting};

/// Who plays whom. Each game has its first player, its second, and the number of its opening.
#[derive(Clone, Copy)]
pub enum Fixtures {
    /// So many games for each pairing, with sides swapped and a new opening after each two.
    RoundRobin(usize),
    /// The same, for the first player against each other.
    Gauntlet(usize),
    /// The same, for each player against the next.
    Ladder(usize),
    /// About so many games for each player, against anyone.
    Sparse(usize),
}

#[derive(Clone, Copy)]
pub enum OpeningEffect {
    None,
    /// Each opening favours a side, and suits some players. They are drawn at random.
    Sampled,
    /// The same, but so many are played round and round. They cancel each other out.
    Fixed(usize),
}

#[derive(Clone, Copy)]
pub struct MadeUpLeague {
    pub players: usize,
    /// The Elo between the weakest and the strongest, with the others evenly between.
    pub spread: f64,
    pub fixtures: Fixtures,
    pub openings: OpeningEffect,
}

impl MadeUpLeague {
    pub fn describe(self) -> String {
        let Self { players, spread, .. } = self;
        let fixtures = match self.fixtures {
            Fixtures::RoundRobin(games) => {
                format!("a round robin of {players} with {games} a pairing")
            }
            Fixtures::Gauntlet(games) => format!("a gauntlet of {players} with {games} a pairing"),
            Fixtures::Ladder(games) => format!("a ladder of {players} with {games} a pairing"),
            Fixtures::Sparse(games) => format!("{players} players with {games} games each"),
        };
        match self.openings {
            OpeningEffect::None => format!("{fixtures}, {spread} Elo apart"),
            OpeningEffect::Sampled => format!("{fixtures}, on sampled openings"),
            OpeningEffect::Fixed(count) => format!("{fixtures}, on {count} fixed openings"),
        }
    }

    /// Whether the interval of one player holds the truth, or else that of the first move.
    pub fn study(self, dice: &mut Dice, of_first_move: bool) -> Study {
        let place = |player: usize| player as f64 / (self.players - 1) as f64 - 0.5;
        let mut truth: Vec<_> =
            (0..self.players).map(|player| self.spread * place(player)).collect();
        // Where openings differ, only a truth of zero stays the same when they are pooled.
        truth.push(if let OpeningEffect::None = self.openings { 60.0 } else { 0.0 });
        let league = self.play(dice, &truth);
        let asked =
            if of_first_move { self.players } else { dice.below(self.players as u32) as usize };
        let rating = league.rate(asked..=asked, Key::new(1, "ratings"), Confidence::default())[0];
        Study { succeeds: rating.interval.contains(truth[asked]), warns: rating.is_rough }
    }

    fn play(self, dice: &mut Dice, truth: &[f64]) -> League {
        let games = self.games(dice);
        let pairs = games.iter().map(|game| game.2 + 1).max().unwrap_or(0);
        let reach = |index: usize| if index == self.players { 350.0 } else { 100.0 };
        let mut effect =
            |_| (0..=self.players).map(|i| reach(i) * (2.0 * dice.uniform() - 1.0)).collect();
        let effects: Vec<Vec<f64>> = (0..pairs).map(&mut effect).collect();
        let mut results = BTreeMap::<_, BTreeMap<usize, [u64; 3]>>::new();
        for (first, second, pair) in games {
            let lead = |of: &[f64]| of[first] - of[second] + of[self.players];
            let (group, shift) = match self.openings {
                OpeningEffect::None => (0, 0.0),
                OpeningEffect::Sampled => (pair, lead(&effects[pair])),
                OpeningEffect::Fixed(count) => {
                    (pair / count, [1.0, -1.0][pair % 2] * lead(&effects[pair % count / 2]))
                }
            };
            let odds = libm::exp10((lead(truth) + shift) / 800.0);
            results.entry((second, first)).or_default();
            results.entry((first, second)).or_default().entry(group).or_default()
                [draw(dice, [odds, 0.4, 1.0 / odds])] += 1;
        }
        let meeting =
            |((first, second), groups)| Meeting { first, second, groups: Vec::from_iter(groups) };
        let sampled_openings =
            if let OpeningEffect::None = self.openings { 0 } else { pairs as u64 };
        let meetings = results.into_iter().map(meeting).collect();
        League { players: self.players, meetings, sampled_openings, anchor: None }
    }

    fn games(self, dice: &mut Dice) -> Vec<(usize, usize, usize)> {
        let players = self.players;
        let mut below = |bound: usize| dice.below(bound as u32) as usize;
        let (pairings, games): (Vec<_>, _) = match self.fixtures {
            Fixtures::RoundRobin(games) => {
                (iproduct!(0..players, 0..players).filter(|(a, b)| a < b).collect(), games)
            }
            Fixtures::Gauntlet(games) => ((1..players).map(|other| (0, other)).collect(), games),
            Fixtures::Ladder(games) => ((1..players).map(|next| (next - 1, next)).collect(), games),
            Fixtures::Sparse(games) => {
                // The first games link everyone.
                let pairing = |game: usize| match game {
                    _ if game < players => (game, below(game)),
                    _ => (game % players, (game + 1 + below(players - 1)) % players),
                };
                ((1..players * games / 2).map(pairing).collect(), 1)
            }
        };
        let game = |((a, b), game): ((usize, usize), usize)| {
            if (a + b + game).is_multiple_of(2) { (a, b, game / 2) } else { (b, a, game / 2) }
        };
        iproduct!(pairings, 0..games).map(game).collect()
    }
}
