//! Writing a node's turns into an array, without a loop where the processor can do that.

use fearless_simd::prelude::*;

use crate::engine::evaluation::lane;
use crate::game::board::edge_ends;
use crate::game::{MOST_TURNS, PointSet, Visitor};

/// The lanes of AVX-512, which packs chosen lanes together in one instruction.
const LANES: usize = 16;

/// The points that each turn changes, with room for a whole vector after the last.
pub type Changes = [i32; MOST_TURNS + LANES];

pub struct List<'a, S> {
    pub simd: S,
    pub changes: &'a mut Changes,
    pub count: usize,
}

impl<S: Simd> List<'_, S> {
    /// Appends `value(i)` for each bit `i` of `chosen`, which has at most `BITS`.
    #[inline(always)]
    fn append<const BITS: usize>(
        &mut self,
        mut chosen: u64,
        common: PointSet,
        value: impl Fn(u32) -> PointSet,
    ) {
        if S::i32s::LEN != LANES {
            while chosen != 0 {
                self.one(common | value(chosen.trailing_zeros()));
                chosen &= chosen - 1;
            }
            return;
        }
        for start in (0..BITS).step_by(LANES) {
            let values = S::i32s::from_fn(
                self.simd,
                #[inline(always)]
                |index| lane(value((start + index) as u32)),
            );
            let lanes = (chosen >> start) as u16;
            let packed =
                (values | lane(common)).compress(S::mask32s::from_bitmask(self.simd, lanes.into()));
            packed.store_slice(&mut self.changes[self.count.min(MOST_TURNS)..][..LANES]);
            self.count += lanes.count_ones() as usize;
        }
    }
}

impl<S: Simd> Visitor for List<'_, S> {
    #[inline(always)]
    fn one(&mut self, points: PointSet) {
        self.changes[self.count % MOST_TURNS] = lane(points);
        self.count += 1;
    }

    #[inline(always)]
    fn each_with(&mut self, common: PointSet, set: PointSet) {
        self.append::<24>(set.bits().into(), common, |index| PointSet::from_bits(1 << index));
    }

    #[inline(always)]
    fn each_edge(&mut self, edges: u64) {
        self.append::<40>(edges, PointSet::EMPTY, edge_ends);
    }
}
