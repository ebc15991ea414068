//! Joining the journals of shards.

use std::time::Duration;

use itertools::Itertools;

use super::block::CellKey;
use super::file::Journal;
use crate::base::error::Result;
use crate::experiment::results::Batch;

/// The pairs that are held at once, over all shards.
const PAIRS_AT_ONCE: u64 = 4096;

impl Journal {
    /// Adds the pairs of all the shards of a run, given in order, as the whole run numbers them.
    pub fn interleave(&self, shards: &[Self]) -> Result<()> {
        for cell in shards[0].cells() {
            self.interleave_cell(shards, cell)?;
        }
        self.flush()
    }

    fn interleave_cell(&self, shards: &[Self], cell: CellKey) -> Result<()> {
        let (count, mut round) = (shards.len() as u64, 0);
        loop {
            // In the last round only the first few shards may have a pair.
            let ends = shards.iter().map_while(|shard| shard.block_end(cell, round)).collect_vec();
            let is_last = ends.len() < shards.len();
            let furthest = round + if is_last { 1 } else { PAIRS_AT_ONCE.div_ceil(count) };
            let end = ends.iter().copied().fold(furthest, u64::min);
            let batches: Vec<Batch> =
                shards[..ends.len()].iter().map(|s| s.read(cell, round..end)).try_collect()?;
            let mut streams = batches.iter().map(Batch::pairs).collect_vec();
            for round in round..end {
                let pairs = streams.iter_mut().filter_map(Iterator::next);
                self.append(cell, round * count, pairs, Duration::ZERO)?;
            }
            if is_last {
                return Ok(());
            }
            round = end;
        }
    }
}
