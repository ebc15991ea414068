//! A cell's results in groups of pairs that are independent of each other, as ratings need them.

use crate::experiment::definition::CellInfo;
use crate::experiment::metrics::Record;
use crate::game::Side;
use crate::stats::{COMPARISON_GROUPS, Design};

pub struct GroupedResults {
    design: Design,
    openings: u64,
    pairs: u64,
    /// With `a` as first and as second, in the order of the groups.
    pub sides: [Vec<(usize, [u64; 3])>; 2],
}

impl GroupedResults {
    pub fn new(cell: &CellInfo) -> Self {
        Self {
            design: cell.design,
            openings: cell.openings.unwrap_or(1),
            pairs: 0,
            sides: Default::default(),
        }
    }

    pub fn add(&mut self, pair: u64, games: &[Record]) {
        let unit = match self.design {
            Design::Deterministic | Design::Independent => 0,
            Design::Paired => pair,
            Design::Clustered => pair % self.openings,
            // A fixed list is no sample, so the unit is a round of all its openings.
            Design::Stratified => pair / self.openings,
        };
        let group = (unit % COMPARISON_GROUPS) as usize;
        for game in games {
            let groups = &mut self.sides[game.kind.a_side as usize];
            let place =
                groups.binary_search_by_key(&group, |known| known.0).unwrap_or_else(|place| {
                    groups.insert(place, (group, [0; 3]));
                    place
                });
            groups[place].1[game.kind.points(Side::Second) as usize] += 1;
        }
        self.pairs += 1;
    }

    pub fn sampled_openings(&self) -> u64 {
        match self.design {
            Design::Deterministic | Design::Independent => 0,
            Design::Clustered => self.pairs.min(self.openings),
            Design::Paired | Design::Stratified => self.pairs,
        }
    }
}
