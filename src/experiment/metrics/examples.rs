//! Which of a cell's games are worth looking at, by rules that leave no room for taste.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::game::{Ending, Side};

/// The numbers of games. Of several that fit, each is the earliest.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Examples {
    /// Of the median length among those with the most common result, or in format 1 among all.
    pub typical: Option<u64>,
    pub shortest: Option<u64>,
    pub shortest_turns: Option<u32>,
    pub full_board: Option<u64>,
}

/// The same games may have another typical one in a folder of format 1.
impl PartialEq for Examples {
    fn eq(&self, other: &Self) -> bool {
        let facts = |it: &Self| (it.shortest, it.shortest_turns, it.full_board);
        facts(self) == facts(other)
    }
}

/// For each length: how many games had it, and the earliest of them.
type Lengths = BTreeMap<u32, (u64, u64)>;

pub struct ExampleFinder {
    /// Results are those of first in self-play, and else those of `a`.
    is_self_play: bool,
    /// Of the losses, the draws and the wins.
    by_result: [Lengths; 3],
    full_board: Option<u64>,
}

impl ExampleFinder {
    pub fn new(is_self_play: bool) -> Self {
        Self { is_self_play, by_result: Default::default(), full_board: None }
    }

    pub fn add(&mut self, pair: u64, games: &[Record]) {
        for game in games {
            let number = pair.saturating_mul(2) | game.kind.a_side as u64;
            if let Some(turns) = game.turns {
                let side = if self.is_self_play { Side::First } else { game.kind.a_side };
                let lengths = &mut self.by_result[game.kind.points(side) as usize];
                let (count, earliest) = lengths.entry(turns).or_insert((0, number));
                (*count, *earliest) = (*count + 1, number.min(*earliest));
            }
            if game.kind.ending == Some(Ending::FullBoard) {
                self.full_board = Some(self.full_board.unwrap_or(number).min(number));
            }
        }
    }

    pub fn finish(self) -> Examples {
        let most_common = self.by_result.iter().max_by_key(|lengths| games_in(lengths));
        let least = self.by_result.iter().filter_map(Lengths::first_key_value);
        let (shortest_turns, shortest) =
            least.map(|(&turns, &(_, game))| (turns, game)).min().unzip();
        let typical = most_common.and_then(game_of_median_length);
        Examples { typical, shortest, shortest_turns, full_board: self.full_board }
    }
}

fn games_in(lengths: &Lengths) -> u64 {
    lengths.values().map(|&(count, _)| count).sum()
}

fn game_of_median_length(lengths: &Lengths) -> Option<u64> {
    let (games, mut seen) = (games_in(lengths), 0);
    let median = lengths.values().find(|(count, _)| {
        seen += count;
        2 * seen >= games
    });
    median.map(|&(_, earliest)| earliest)
}
