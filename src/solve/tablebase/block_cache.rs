//! The blocks of tables without distances that were unpacked last.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::sync::Mutex;

use rustc_hash::FxBuildHasher;

use super::wdl_block::{BLOCK_POSITIONS, Block, result_in};
use super::wdl_file::WdlFile;
use crate::base::error::Result;
use crate::solve::index::sector::Sector;

/// That is 32 MiB.
const CACHED_BLOCKS: usize = 4096;

struct CachedBlock {
    key: (Sector, usize),
    block: Box<Block>,
}

pub struct BlockCache(Vec<Mutex<Option<CachedBlock>>>);

impl BlockCache {
    pub fn new() -> Self {
        Self((0..CACHED_BLOCKS).map(|_| Mutex::new(None)).collect())
    }

    /// For the side to move.
    pub fn result_at(&self, table: &WdlFile, place: usize) -> Result<Ordering> {
        let key = (table.layout.sector, place / BLOCK_POSITIONS);
        let slot = &self.0[FxBuildHasher.hash_one(key) as usize % CACHED_BLOCKS];
        let mut slot = slot.lock().expect("no lookup panics");
        let cached = match slot.take() {
            Some(cached) if cached.key == key => cached,
            other => {
                let mut block = other.map_or_else(|| Box::new([[0; 2]; _]), |other| other.block);
                table.read(key.1, &mut block)?;
                CachedBlock { key, block }
            }
        };
        Ok(result_in(&slot.insert(cached).block, place))
    }
}
