//! Sorting results into series along which only an engine's effort changes.

use std::hash::Hash;

use itertools::Itertools;

use super::parsed::{Effort, PlayerName};
use crate::base::input::Named;

/// An engine and its opponent, each with its effort if it has one, and all else that a series shares.
pub struct Matchup<'a, Setting> {
    pub engine: (&'a PlayerName, Option<u64>),
    pub opponent: (&'a PlayerName, Option<u64>),
    pub setting: Setting,
}

pub struct EffortSeries {
    /// The names, without an effort that varies.
    pub engine: String,
    pub opponent: String,
    /// Each effort in rising order, and the index of its matchup.
    pub points: Vec<(u64, usize)>,
}

impl Effort {
    /// Along a series the opponent either stays the same, or has the engine's own effort throughout.
    pub fn series<'a, Setting: Clone + Eq + Hash>(
        self,
        matchups: impl Iterator<Item = Matchup<'a, Setting>>,
    ) -> Vec<EffortSeries> {
        let memberships = matchups.enumerate().flat_map(|(index, matchup)| {
            let Matchup { engine: (engine, own), opponent: (opponent, theirs), setting } = matchup;
            let keeping_pace = (theirs == own).then(|| opponent.without(&[self.name()]));
            let opponents = [Some(opponent.to_string()), keeping_pace];
            opponents.into_iter().flatten().dedup().filter_map(move |opponent| {
                let point = (own?, index);
                Some(((engine.without(&[self.name()]), opponent, setting.clone()), point))
            })
        });
        let series = memberships.into_group_map().into_iter();
        let series = series.filter(|(_, points)| points.len() > 1);
        let series =
            series.sorted_by(|(a, of_a), (b, of_b)| (of_a[0].1, &a.1).cmp(&(of_b[0].1, &b.1)));
        series
            .map(|((engine, opponent, _), mut points)| {
                points.sort_unstable();
                EffortSeries { engine, opponent, points }
            })
            .collect()
    }
}
