//! The cells that differ in nothing but a depth, which the parity effect is measured over.

use std::ops::RangeInclusive;

use itertools::{Itertools, chain};
use rustc_hash::FxHashSet;

use super::plan::{CellInfo, Plan};
use crate::base::input::{named, serde_by_name};
use crate::engine::{Effort, EffortSeries, Matchup};
use crate::stats::parity::stretches;

/// Whose depth changes along a series.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum DepthAxis {
    #[default]
    Both,
    A,
    B,
}
named!(DepthAxis, "axis": "depth" => Both, "a_depth" => A, "b_depth" => B);
serde_by_name!(DepthAxis);

pub struct DepthSeries {
    pub axis: DepthAxis,
    /// The one whose depth changes, and the other. A depth that changes is left out of a name.
    pub engine: String,
    pub opponent: String,
    pub depths: RangeInclusive<u64>,
    /// One for each of the depths.
    pub cells: Vec<usize>,
}

impl Plan {
    /// Each with four or more depths in a row. One of `b` is left out if it only mirrors one of `a`.
    pub fn depth_series(&self) -> Vec<DepthSeries> {
        let (of_a, mut of_b) = (self.series_of(DepthAxis::A), self.series_of(DepthAxis::B));
        let key = |it: &DepthSeries| {
            let setting = self.cells[it.cells[0]].setting();
            (it.engine.clone(), it.opponent.clone(), it.depths.clone(), setting)
        };
        let measured: FxHashSet<_> = of_a.iter().map(key).collect();
        of_b.retain(|series| series.axis == DepthAxis::B && !measured.contains(&key(series)));
        chain(of_a, of_b).collect()
    }

    fn series_of(&self, side: DepthAxis) -> Vec<DepthSeries> {
        let matchups = self.cells.iter().map(|cell| {
            let a = (&cell.a, cell.a_depth.map(u64::from));
            let b = (&cell.b, cell.b_depth.map(u64::from));
            let (engine, opponent) = if side == DepthAxis::B { (b, a) } else { (a, b) };
            Matchup { engine, opponent, setting: cell.setting() }
        });
        let mut found = Vec::new();
        for EffortSeries { engine, opponent, points } in Effort::Depth.series(matchups) {
            found.extend(stretches(&points).map(|points| {
                let cells = points.iter().map(|point| point.1).collect_vec();
                let keeps_pace = |cell: &CellInfo| cell.a_depth == cell.b_depth;
                let is_of_both = cells.iter().all(|&cell| keeps_pace(&self.cells[cell]));
                DepthSeries {
                    axis: if is_of_both { DepthAxis::Both } else { side },
                    engine: engine.clone(),
                    opponent: opponent.clone(),
                    depths: points[0].0..=points[points.len() - 1].0,
                    cells,
                }
            }));
        }
        found
    }
}
