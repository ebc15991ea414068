//! The blocks of tables that stay in memory, and the values in them.

use std::hash::BuildHasher;
use std::sync::Mutex;

use rustc_hash::FxBuildHasher;

use super::block::{Block, Word};
use super::distance_file::{BLOCK_CODES, DistanceFile};
use super::packed_file::{PackedFile, WayFile, WdlFile};
use super::way_block::to_shot_in;
use super::wdl_block::result_in;
use crate::base::error::Result;
use crate::solve::index::sector::Sector;
use crate::solve::value::true_value::TrueValue;

/// That is up to 128 MiB, of those that were read last.
const CACHED_BLOCKS: usize = 16_384;

#[derive(Clone, Copy, PartialEq, Hash)]
enum BlockKey {
    Distances(Sector, usize),
    Wdl(Sector, usize),
    Ways(Sector, usize),
}

struct CachedBlock {
    key: BlockKey,
    block: Box<Block>,
}

pub struct BlockCache {
    slots: Vec<Mutex<Option<CachedBlock>>>,
}

impl BlockCache {
    pub fn new() -> Self {
        Self { slots: (0..CACHED_BLOCKS).map(|_| Mutex::new(None)).collect() }
    }

    #[inline(always)]
    pub fn result_at(&self, table: &WdlFile, place: usize) -> Result<TrueValue> {
        self.unpacked(table, BlockKey::Wdl, place, result_in).map(TrueValue::untimed)
    }

    /// That of a lost position that has a quiet turn.
    pub fn to_shot_at(&self, table: &WayFile, place: usize) -> Result<u16> {
        self.unpacked(table, BlockKey::Ways, place, to_shot_in)
    }

    #[inline(always)]
    fn unpacked<W: Word, T>(
        &self,
        table: &PackedFile<W>,
        key: impl Fn(Sector, usize) -> BlockKey,
        place: usize,
        look: impl Fn(&Block, usize) -> T,
    ) -> Result<T> {
        let number = place / W::BLOCK_POSITIONS;
        let read = |block: &mut Block| table.read(number, std::slice::from_mut(block));
        self.look_into(key(table.layout.sector, number), read, |block| look(block, place))
    }

    #[inline(always)]
    pub fn last_step_at(&self, table: &DistanceFile, place: usize) -> Result<u32> {
        let code = match table.codes.get(place) {
            Some(&code) => code,
            None => self.read_code(table, place)?,
        };
        Ok(table.last_step(code, place))
    }

    #[inline(never)]
    fn read_code(&self, table: &DistanceFile, place: usize) -> Result<u8> {
        let number = place / BLOCK_CODES;
        let read = |block: &mut Block| {
            let codes = table.blocks.read(number..number + 1)?;
            bytemuck::cast_slice_mut(block)[..codes.len()].copy_from_slice(&codes);
            Ok(())
        };
        let code = |block: &Block| bytemuck::cast_slice(block)[place % BLOCK_CODES];
        self.look_into(BlockKey::Distances(table.layout.sector, number), read, code)
    }

    #[inline(always)]
    fn look_into<T>(
        &self,
        key: BlockKey,
        read: impl FnOnce(&mut Block) -> Result<()>,
        look: impl Fn(&Block) -> T,
    ) -> Result<T> {
        let slot = &self.slots[FxBuildHasher.hash_one(key) as usize % CACHED_BLOCKS];
        let mut slot = slot.lock().expect("no lookup panics");
        if let Some(cached) = slot.as_ref().filter(|cached| cached.key == key) {
            return Ok(look(&cached.block));
        }
        let mut block = slot.take().map_or_else(|| Box::new([[0; 2]; _]), |old| old.block);
        read(&mut block)?;
        Ok(look(&slot.insert(CachedBlock { key, block }).block))
    }
}
