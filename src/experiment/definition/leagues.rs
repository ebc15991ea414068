//! Which cells belong to one league: those whose engines met under the same rules and openings,
//! directly or through others.

use itertools::{Itertools, chain};
use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::engine::PlayerName;

/// Two engines make a match, whose score says all that their ratings would.
const FEWEST_ENGINES: usize = 3;

impl Plan {
    /// The cells of each league that has enough engines to be worth rating.
    pub fn leagues(&self) -> Vec<Vec<usize>> {
        let known = self.cells.iter().positions(|cell| cell.has_known_players());
        let mut leagues = self.linked(known.collect());
        leagues.retain(|cells| self.is_more_than_a_match(cells));
        leagues
    }

    pub fn is_more_than_a_match(&self, cells: &[usize]) -> bool {
        self.engines_in(cells).len() >= FEWEST_ENGINES
    }

    /// In the order of the experiment's lists: those of `a`, and then any others of `b`.
    pub fn engines_in(&self, cells: &[usize]) -> Vec<&PlayerName> {
        let cells = || cells.iter().map(|&cell| &self.cells[cell]);
        let engines = chain(cells().map(|cell| &cell.a), cells().map(|cell| &cell.b));
        engines.unique_by(|name| &***name).collect()
    }

    /// These cells, in sets that are linked by their engines.
    pub fn linked(&self, cells: Vec<usize>) -> Vec<Vec<usize>> {
        let seats = |cell: usize| {
            let cell = &self.cells[cell];
            [&cell.a, &cell.b].map(|engine| (cell.setting(), &**engine))
        };
        let mut cells_of = FxHashMap::<_, Vec<usize>>::default();
        for &cell in &cells {
            seats(cell).into_iter().for_each(|seat| cells_of.entry(seat).or_default().push(cell));
        }
        let mut leagues = Vec::<Vec<usize>>::new();
        let mut league_of = vec![None; self.cells.len()];
        for cell in cells {
            let league = league_of[cell].unwrap_or(leagues.len());
            leagues.resize(leagues.len().max(league + 1), Vec::new());
            leagues[league].push(cell);
            let mut reached = vec![cell];
            while let Some(next) = reached.pop() {
                league_of[next] = Some(league);
                let neighbours = seats(next).map(|seat| cells_of.remove(&seat));
                reached.extend(neighbours.into_iter().flatten().flatten());
            }
        }
        leagues
    }
}
