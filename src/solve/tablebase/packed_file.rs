//! One sector's compressed file: of wins, draws and losses, or of the ways to the next shot.
//!
//! ```text
//! millstat wdl 2 CHECKSUM      the kind, its version, and the XXH3 of the header and index, in hex
//! {"rules": …}                 the `Header`, on one line
//! eight bytes for each block   where it ends among the blocks, and 32 bits of its XXH3, seeded
//!                              with its number; both little-endian
//! the blocks                   in the order of the index. Only these differ between kinds and formats
//! ```

use std::marker::PhantomData;
use std::path::Path;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::block::{BLOCK_WORDS, Block, Word};
use super::census::Census;
use super::sector_files::{Home, SectorFile};
use super::table_file::{BlockEntry, Header, Opened, StoredBlocks, WRONG_CHECKSUM, damaged};
use super::way_block::WayBits;
use super::wdl_block::ResultBits;
use crate::base::error::{Error, Result};
use crate::base::input::file::head;
use crate::game::Rules;
use crate::solve::index::layout::Layout;
use crate::solve::index::sector::Sector;
use crate::solve::value::rules::ValueRules;

/// Going through a whole file, so many blocks are read at once.
const BLOCKS_AT_ONCE: usize = 64;

pub type WdlFile = PackedFile<ResultBits>;
pub type WayFile = PackedFile<WayBits>;

pub struct PackedFile<W> {
    pub layout: Layout,
    header: Header,
    blocks: StoredBlocks,
    kind: PhantomData<W>,
}

/// Words that follow each other in a table, with the blocks that lie wholly among them encoded.
pub struct WordStretch<W> {
    before: Vec<W>,
    blocks: Vec<Vec<u8>>,
    after: Vec<W>,
}

impl<W: Word> WordStretch<W> {
    /// `start` is the number of the first word in the table.
    pub fn new(start: usize, words: &[W]) -> Self {
        let (before, rest) =
            words.split_at(words.len().min(start.next_multiple_of(W::IN_A_BLOCK) - start));
        let blocks = rest.chunks_exact(W::IN_A_BLOCK);
        let (after, blocks) = (blocks.remainder(), blocks.map(W::encode).collect());
        Self { before: before.into(), blocks, after: after.into() }
    }

    fn join(stretches: Vec<Self>) -> Vec<Vec<u8>> {
        let (mut blocks, mut open) = (Vec::new(), Vec::new());
        for stretch in stretches {
            open.extend(stretch.before);
            if open.len() == W::IN_A_BLOCK {
                blocks.push(W::encode(&std::mem::take(&mut open)));
            }
            blocks.extend(stretch.blocks);
            open.extend(stretch.after);
        }
        blocks.extend((!open.is_empty()).then(|| W::encode(&open)));
        blocks
    }
}

impl<W: Word> SectorFile for PackedFile<W> {
    const EXTENSION: &str = W::EXTENSION;

    /// Checks all but its blocks.
    fn open(path: &Path, rules: &Rules, layout: Layout, _: Home) -> Result<Self> {
        let Opened { version, checksum, header, header_line, mut rest, mut blocks } = W::SIGNATURE
            .open(path, &|_| ValueRules::in_sector(rules, layout.sector), layout.sector)?;
        let count = layout.size().div_ceil(W::BLOCK_POSITIONS);
        let index = head(&mut rest, 8 * count as u64, path.display())?;
        let entry = |&entry: &[u8; 8]| {
            let entry = u64::from_le_bytes(entry);
            BlockEntry { end: entry as u32, checksum: (entry >> 32) as u32 }
        };
        blocks.index = index.as_chunks().0.iter().map(entry).collect();
        blocks.start += index.len();
        let is_whole =
            blocks.index.len() == count && blocks.index.is_sorted_by_key(|entry| entry.end);
        let is_right = xxh3_64(&[header_line, index].concat()) == checksum;
        if !is_whole
            || !is_right
            || header.marked.is_some() != (Some(version) == W::DEFLATED_VERSION)
        {
            return Err(damaged(path, WRONG_CHECKSUM));
        }
        let length = (blocks.start + blocks.offset(count)) as u64;
        if !rest.get_ref().metadata().is_ok_and(|file| file.len() == length) {
            return Err(damaged(path, "its length is wrong"));
        }
        Ok(Self { layout, header, blocks, kind: PhantomData })
    }

    fn checked_census(&self) -> Result<Census> {
        let count = self.blocks.index.len();
        for first in (0..count).step_by(BLOCKS_AT_ONCE) {
            self.blocks.read(first..count.min(first + BLOCKS_AT_ONCE))?;
        }
        Ok(self.header.census)
    }
}

impl<W: Word> PackedFile<W> {
    /// The stretches make up the whole table. The file appears whole or not at all.
    pub fn write(
        path: &Path,
        rules: &Rules,
        sector: Sector,
        census: Census,
        stretches: Vec<WordStretch<W>>,
    ) -> Result<()> {
        let blocks = WordStretch::join(stretches);
        let mut heading = Header::line(ValueRules::in_sector(rules, sector), sector, census);
        let mut index = Vec::new();
        for block in &blocks {
            let entry = BlockEntry::after(&index, block);
            heading.extend([entry.end, entry.checksum].map(u32::to_le_bytes).as_flattened());
            index.push(entry);
        }
        let parts = [&heading].into_iter().chain(&blocks).map(Vec::as_slice);
        W::SIGNATURE.write(path, &path.with_extension("part"), xxh3_64(&heading), parts)
    }

    /// The whole table, on the threads of the current pool.
    pub fn read_all(&self) -> Result<Vec<Block>> {
        let mut blocks = vec![[[0; 2]; BLOCK_WORDS]; self.blocks.index.len()];
        let runs = blocks.par_chunks_mut(BLOCKS_AT_ONCE).enumerate();
        runs.try_for_each(|(run, blocks)| self.read(run * BLOCKS_AT_ONCE, blocks)).map(|()| blocks)
    }

    /// Unpacks some blocks in a row.
    pub fn read(&self, first: usize, blocks: &mut [Block]) -> Result<()> {
        let stored = self.blocks.read(first..first + blocks.len())?;
        let offset = |number| self.blocks.offset(number) - self.blocks.offset(first);
        for (number, block) in (first..).zip(blocks) {
            let stored = &stored[offset(number)..offset(number + 1)];
            let unpacked = W::decode(stored, self.header.marked, block);
            unpacked.ok_or_else(|| self.has_a_bad_block())?;
        }
        Ok(())
    }

    /// Its blocks can only be unpacked whole.
    pub fn is_deflated(&self) -> bool {
        self.header.marked.is_some()
    }

    pub fn read_stored(&self, number: usize) -> Result<Vec<u8>> {
        self.blocks.read(number..number + 1)
    }

    pub fn has_a_bad_block(&self) -> Error {
        damaged(&self.blocks.path, "a block does not unpack")
    }
}
