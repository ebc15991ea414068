//! Counting a solved sector's wins, draws and losses.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::PointSet;
use crate::solve::index::layout::{Layout, movers_portably};
use crate::solve::index::sector::Sector;
use crate::solve::value::state::State;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Census {
    /// Wins, draws and losses for the side to move, over every placement of the pieces.
    pub positions: [u64; 3],
    /// The same, with a position and its images counted once.
    pub classes: [u64; 3],
    pub longest_win: Option<u16>,
}

pub type Censuses = BTreeMap<Sector, Census>;

impl Census {
    pub fn take(layout: &Layout, states: &[State]) -> Self {
        let shares = layout.shares();
        let of_row = |(states, &occupied): (&[State], &PointSet)| {
            let symmetries: Vec<_> = layout.rows.symmetries_of(occupied).collect();
            let is_least = |share: u32| {
                let movers = movers_portably(share, occupied);
                symmetries.iter().all(|image| image.of(movers) >= movers)
            };
            let (in_row, longest_win) = count(states.iter());
            let classes = match symmetries.len() {
                1 => in_row,
                _ => count(states.iter().zip(&shares).filter(|p| is_least(*p.1)).map(|p| p.0)).0,
            };
            let positions = in_row.map(|count| count * 16 / symmetries.len() as u64);
            Self { positions, classes, longest_win }
        };
        let rows = states.par_chunks(layout.width).zip(&layout.rows.occupied);
        rows.map(of_row).reduce(Self::default, Self::merge)
    }

    pub fn merge(self, other: Self) -> Self {
        let sum = |a: [u64; 3], b: [u64; 3]| [0, 1, 2].map(|result| a[result] + b[result]);
        Self {
            positions: sum(self.positions, other.positions),
            classes: sum(self.classes, other.classes),
            longest_win: self.longest_win.max(other.longest_win),
        }
    }
}

/// The wins, draws and losses, and the longest win.
fn count<'a>(states: impl Iterator<Item = &'a State>) -> ([u64; 3], Option<u16>) {
    let (mut all, mut wins, mut draws, mut longest) = (0_u32, 0, 0, 0);
    for distance in states.map(|state| state.distance()) {
        let turns = distance.unwrap_or(0);
        all += 1;
        wins += u32::from(turns % 2);
        draws += u32::from(distance.is_none());
        longest = longest.max(turns * (turns % 2));
    }
    ([wins, draws, all - wins - draws].map(u64::from), (wins > 0).then_some(longest))
}
