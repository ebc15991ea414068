//! The blocks of tables that stay in memory, and the values in them.

use std::hash::BuildHasher;
use std::sync::Mutex;

use rustc_hash::FxBuildHasher;

use super::block::{Block, Word};
use super::distance_file::{BLOCK_CODES, DistanceFile};
use super::packed_file::{PackedFile, WayFile, WdlFile};
use super::way_block::to_shot_in;
use super::wdl_block::{ResultBits, result_in, result_in_stored};
use crate::base::error::Result;
use crate::solve::index::sector::Sector;
use crate::solve::value::true_value::TrueValue;

/// That is up to about 128 MiB for each form, of those that were read last.
const CACHED_BLOCKS: usize = 16_384;

#[derive(Clone, Copy, PartialEq, Hash)]
enum BlockKey {
    Distances(Sector, usize),
    Wdl(Sector, usize),
    Ways(Sector, usize),
}

struct Slots<B>(Vec<Mutex<Option<(BlockKey, B)>>>);

pub struct BlockCache {
    /// As their files have them, where a value can be found in that form.
    stored: Slots<Vec<u8>>,
    unpacked: Slots<Box<Block>>,
}

impl BlockCache {
    pub fn new() -> Self {
        Self { stored: Slots::new(), unpacked: Slots::new() }
    }

    /// Most blocks are asked for a value or two, which is not worth unpacking them.
    #[inline(always)]
    pub fn result_at(&self, table: &WdlFile, place: usize) -> Result<TrueValue> {
        if table.is_deflated() {
            return self.unpacked(table, BlockKey::Wdl, place, result_in).map(TrueValue::untimed);
        }
        let number = place / ResultBits::BLOCK_POSITIONS;
        let (key, read) =
            (BlockKey::Wdl(table.layout.sector, number), || table.read_stored(number));
        let result = self.stored.look_into(key, read, |stored| result_in_stored(stored, place))?;
        result.map(TrueValue::untimed).ok_or_else(|| table.has_a_bad_block())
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
        let read = || {
            let mut block = Box::new([[0; 2]; _]);
            table.read(number, std::slice::from_mut(&mut *block)).map(|()| block)
        };
        self.unpacked.look_into(key(table.layout.sector, number), read, |block| look(block, place))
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
        let key = BlockKey::Distances(table.layout.sector, number);
        let read = || table.blocks.read(number..number + 1);
        self.stored.look_into(key, read, |codes| codes[place % BLOCK_CODES])
    }
}

impl<B> Slots<B> {
    fn new() -> Self {
        Self((0..CACHED_BLOCKS).map(|_| Mutex::new(None)).collect())
    }

    #[inline(always)]
    fn look_into<T>(
        &self,
        key: BlockKey,
        read: impl FnOnce() -> Result<B>,
        look: impl Fn(&B) -> T,
    ) -> Result<T> {
        let slot = &self.0[FxBuildHasher.hash_one(key) as usize % CACHED_BLOCKS];
        let mut slot = slot.lock().expect("no lookup panics");
        match slot.as_ref().filter(|(cached, _)| *cached == key) {
            Some((_, block)) => Ok(look(block)),
            None => Ok(look(&slot.insert((key, read()?)).1)),
        }
    }
}
