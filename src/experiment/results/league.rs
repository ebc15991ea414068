//! The ratings of each league.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cell::CellResult;
use crate::base::dice::Key;
use crate::engine::PlayerName;
use crate::experiment::definition::Plan;
use crate::stats::Design;
use crate::stats::ratings::{League, Meeting, Rating};

/// Engines that met under the same rules and openings, directly or through others.
pub struct RatedLeague {
    pub cells: Vec<usize>,
    /// Each engine's name, rating and number of games, the best first.
    pub engines: Vec<(PlayerName, Rating, u64)>,
    pub first_move: Rating,
    /// Not where the games of a cell only repeat, or were mostly not played.
    pub has_intervals: bool,
}

pub fn rate_leagues(plan: &Plan, results: &[CellResult]) -> Vec<RatedLeague> {
    let is_rated = |&cell: &usize| {
        plan.ratings.is_some()
            && results[cell].grouped.is_some()
            && results[cell].tally.games > 0
            && plan.cells[cell].has_known_players()
    };
    let mut leagues = plan.linked((0..results.len()).filter(is_rated).collect());
    // Two engines are rated only where an experiment lists no more than that.
    if leagues.iter().any(|cells| plan.is_more_than_a_match(cells)) {
        leagues.retain(|cells| plan.is_more_than_a_match(cells));
    }
    leagues.into_iter().map(|cells| rate(plan, results, cells)).collect()
}

fn rate(plan: &Plan, results: &[CellResult], cells: Vec<usize>) -> RatedLeague {
    let (mut numbers, mut engines) = (FxHashMap::default(), Vec::<(&PlayerName, u64)>::new());
    let mut league = League { players: 0, meetings: Vec::new(), sampled_openings: 0, anchor: None };
    for &cell in &cells {
        let (info, result) = (&plan.cells[cell], &results[cell]);
        let [a, b] = [&info.a, &info.b].map(|name| {
            let number = *numbers.entry(&**name).or_insert(engines.len());
            engines.extend((number == engines.len()).then_some((name, 0)));
            number
        });
        [a, b].into_iter().dedup().for_each(|number| engines[number].1 += result.tally.games);
        let grouped = result.grouped.as_ref().expect("only such cells are rated");
        league.sampled_openings = league.sampled_openings.max(grouped.sampled_openings());
        for ((first, second), groups) in [(a, b), (b, a)].into_iter().zip(grouped.sides.clone()) {
            league.meetings.push(Meeting { first, second, groups });
        }
    }
    league.players = engines.len();
    league.anchor =
        plan.ratings.as_ref().and_then(|it| numbers.get(it.anchor.as_deref()?).copied());
    let mut rated =
        league.rate(0..=league.players, Key::new(plan.seed, "ratings"), plan.inference.confidence);
    let first_move = rated.pop().expect("the first move is rated last");
    let engines = (engines.into_iter().zip(rated))
        .map(|((name, games), rating)| (name.clone(), rating, games))
        // Engines with the same results stay in their order, whatever the last digits of the fit.
        .sorted_by_key(|engine| (-1000.0 * engine.1.elo).round() as i64)
        .collect();
    let mut tallies = cells.iter().map(|&cell| &results[cell].tally);
    let has_intervals = tallies.all(|it| it.design != Design::Deterministic && !it.is_unplayed);
    RatedLeague { cells, engines, first_move, has_intervals }
}
