//! Writing a node's turns into an array, without a loop where the processor can do that.

use fearless_simd::prelude::*;

use crate::game::board::edge_ends;
use crate::game::{MOST_TURNS, Visitor};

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
        common: u32,
        value: impl Fn(u32) -> u32,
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
                |lane| value((start + lane) as u32) as i32,
            );
            let lanes = (chosen >> start) as u16;
            let packed = (values | common as i32)
                .compress(S::mask32s::from_bitmask(self.simd, lanes.into()));
            packed.store_slice(&mut self.changes[self.count.min(MOST_TURNS)..][..LANES]);
            self.count += lanes.count_ones() as usize;
        }
    }
}

impl<S: Simd> Visitor for List<'_, S> {
    #[inline(always)]
    fn one(&mut self, points: u32) {
        self.changes[self.count % MOST_TURNS] = points as i32;
        self.count += 1;
    }

    #[inline(always)]
    fn each_with(&mut self, common: u32, set: u32) {
        self.append::<24>(set.into(), common, |point| 1 << point);
    }

    #[inline(always)]
    fn each_edge(&mut self, edges: u64) {
        self.append::<40>(edges, 0, edge_ends);
    }
}
