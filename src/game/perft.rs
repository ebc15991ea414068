//! Counting the sequences of turns of a given length.

use super::moves::Visitor;
use super::point_set::PointSet;
use super::position::Position;
use super::rules::Rules;

/// Many sequences lead to each position, so counts are remembered, in up to 32 MiB.
const MOST_INDEX_BITS: u32 = 20;

struct TurnCount(u64);

impl Visitor for TurnCount {
    #[inline(always)]
    fn one(&mut self, _: PointSet) {
        self.0 += 1;
    }

    #[inline(always)]
    fn each_with(&mut self, _: PointSet, set: PointSet) {
        self.0 += u64::from(set.len());
    }

    #[inline(always)]
    fn each_edge(&mut self, edges: u64) {
        self.0 += u64::from(edges.count_ones());
    }
}

/// A position, a depth and their count. Depth 0 is never looked up, and so marks a free place.
type KnownCount = (Position, u32, u64);

impl Rules {
    /// It stops at `u64::MAX`.
    pub fn perft(&self, position: Position, depth: u32) -> u64 {
        let places = if depth < 2 { 0 } else { 1 << (3 * depth).min(MOST_INDEX_BITS) };
        self.count_sequences(position, depth, &mut vec![(position, 0, 0); places])
    }

    fn count_sequences(&self, position: Position, depth: u32, known: &mut [KnownCount]) -> u64 {
        if depth == 0 || self.ending(position).is_some() {
            return (depth == 0).into();
        }
        if depth == 1 {
            let mut count = TurnCount(0);
            self.each_turn(position, false, &mut count);
            return count.0;
        }
        let hash = (position.scatter() >> (64 - MOST_INDEX_BITS)) as usize + depth as usize;
        let place = hash & (known.len() - 1);
        if (known[place].0, known[place].1) != (position, depth) {
            let mut count = 0_u64;
            for &turn in &self.turns(position) {
                let further = self.count_sequences(self.after(position, turn), depth - 1, known);
                count = count.saturating_add(further);
            }
            known[place] = (position, depth, count);
        }
        known[place].2
    }
}
