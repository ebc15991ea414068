//! The cells of a round robin or gauntlet, as leagues to be rated.

use itertools::Itertools;

use super::cell::CellResult;
use crate::dice::Key;
use crate::engine::PlayerName;
use crate::experiment::{CellInfo, Plan};
use crate::game::Side;
use crate::input::Named;
use crate::stats::Design;
use crate::stats::ratings::{League, Meeting, Rating};

/// Engines that met under the same rules and openings, directly or through others.
pub struct RatedLeague {
    pub cells: Vec<usize>,
    /// Each engine's name, rating and number of games, the best first.
    pub engines: Vec<(PlayerName, Rating, u64)>,
    pub first_move: Rating,
    /// With no randomness in any cell, the intervals mean nothing.
    pub is_deterministic: bool,
}

pub fn rate_leagues(plan: &Plan, results: &[CellResult]) -> Vec<RatedLeague> {
    let Some(ratings) = &plan.ratings else { return Vec::new() };
    let mut left = (0..results.len()).filter(|&cell| results[cell].tally.games > 0).collect_vec();
    let mut leagues = Vec::new();
    while !left.is_empty() {
        let (cells, names) = take_league(&plan.cells, &mut left);
        let number = |name: &str| names.iter().position(|known| *known == name);
        let meeting = |(&cell, side): (&usize, Side)| {
            let [a, b] = engines(&plan.cells[cell]).map(|name| number(name).unwrap_or_default());
            let (first, second) = if side == Side::First { (a, b) } else { (b, a) };
            Meeting { first, second, groups: results[cell].tally.results_by_group(side) }
        };
        let league = League {
            players: names.len(),
            meetings: cells
                .iter()
                .cartesian_product(Side::all().collect_vec())
                .map(meeting)
                .collect(),
            anchor: ratings.anchor.as_deref().and_then(number),
        };
        let key = Key::new(plan.seed, "bootstrap");
        let mut rated = league.rate(key, plan.inference.confidence);
        let first_move = rated.pop().expect("the first move is rated last");
        let games = |name: &str| {
            let played = cells.iter().filter(|&&cell| engines(&plan.cells[cell]).contains(&name));
            played.map(|&cell| results[cell].tally.games).sum()
        };
        let engines = (names.iter().zip(rated))
            .map(|(name, rating)| (PlayerName::new(name), rating, games(name)))
            .sorted_by(|a, b| b.1.elo.total_cmp(&a.1.elo))
            .collect();
        let is_deterministic = cells.iter().all(|&c| plan.cells[c].design == Design::Deterministic);
        leagues.push(RatedLeague { cells, engines, first_move, is_deterministic });
    }
    leagues
}

fn engines(cell: &CellInfo) -> [&str; 2] {
    [&cell.a, &cell.b]
}

/// Takes the first of the cells `left` and all that are linked to it, and names their engines.
fn take_league<'a>(cells: &'a [CellInfo], left: &mut Vec<usize>) -> (Vec<usize>, Vec<&'a str>) {
    let setting = |cell: &'a CellInfo| (&cell.variant, &cell.opening, cell.opening_turns);
    let first = &cells[left[0]];
    let (mut league, mut names) = (Vec::new(), vec![&*first.a]);
    loop {
        let size = league.len();
        league.extend(left.extract_if(.., |&mut cell| {
            let both = engines(&cells[cell]);
            let linked =
                setting(&cells[cell]) == setting(first) && both.iter().any(|e| names.contains(e));
            for name in both {
                if linked && !names.contains(&name) {
                    names.push(name);
                }
            }
            linked
        }));
        if league.len() == size {
            return (league, names);
        }
    }
}
