//! Which of a cell's games are worth looking at, by rules that leave no room for taste.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::game::Ending;

/// The numbers of games. Of several that fit, each is the earliest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Examples {
    /// A game of the median length.
    pub typical: Option<u64>,
    pub shortest: Option<u64>,
    pub shortest_turns: Option<u32>,
    pub full_board: Option<u64>,
}

#[derive(Default)]
pub struct ExampleFinder {
    /// For each length: how many games had it, and the earliest of them.
    lengths: BTreeMap<u32, (u64, u64)>,
    full_board: Option<u64>,
}

impl ExampleFinder {
    pub fn add(&mut self, pair: u64, games: &[Record]) {
        for game in games {
            let number = pair.saturating_mul(2) | game.kind.a_side as u64;
            if let Some(turns) = game.turns {
                let (count, earliest) = self.lengths.entry(turns).or_insert((0, number));
                (*count, *earliest) = (*count + 1, number.min(*earliest));
            }
            if game.kind.ending == Some(Ending::FullBoard) {
                self.full_board = Some(self.full_board.unwrap_or(number).min(number));
            }
        }
    }

    pub fn finish(self) -> Examples {
        let (games, mut seen) = (self.lengths.values().map(|length| length.0).sum::<u64>(), 0);
        let median = self.lengths.values().find(|(count, _)| {
            seen += count;
            2 * seen >= games
        });
        let typical = median.map(|&(_, earliest)| earliest);
        let least = self.lengths.first_key_value();
        let (shortest_turns, shortest) = least.map(|(&turns, &(_, game))| (turns, game)).unzip();
        Examples { typical, shortest, shortest_turns, full_board: self.full_board }
    }
}
