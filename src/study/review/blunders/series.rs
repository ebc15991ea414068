//! The rates that differ in nothing but an engine's effort.

use itertools::Itertools;

use super::rates::BlunderRow;
use crate::base::input::Named;
use crate::engine::Effort;

pub struct EffortSeries {
    /// The names, without an effort that varies.
    pub engine: String,
    pub opponent: String,
    /// Each effort in rising order, and the index of its row.
    pub points: Vec<(u64, usize)>,
}

/// Along a series the opponent either stays the same, or has the engine's own effort throughout.
pub fn by_effort(rows: &[BlunderRow], effort: Effort) -> Vec<EffortSeries> {
    let memberships = rows.iter().enumerate().flat_map(|(index, row)| {
        let own = row.engine.effort(effort);
        let keeps_pace = row.opponent.effort(effort) == own;
        let opponents = [
            Some(row.opponent.to_string()),
            keeps_pace.then(|| row.opponent.without(&[effort.name()])),
        ];
        opponents.into_iter().flatten().dedup().filter_map(move |opponent| {
            let setting = (&*row.variant, row.sample, row.opening_turns, &row.opening, row.metric);
            Some(((row.engine.without(&[effort.name()]), opponent, setting), (own?, index)))
        })
    });
    let series = memberships.into_group_map().into_iter().filter(|(_, points)| points.len() > 1);
    let series = series.sorted_by(|(a, of_a), (b, of_b)| (of_a[0].1, &a.1).cmp(&(of_b[0].1, &b.1)));
    series
        .map(|((engine, opponent, _), mut points)| {
            points.sort_unstable();
            EffortSeries { engine, opponent, points }
        })
        .collect()
}
