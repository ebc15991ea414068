//! A journal's file, and where each cell's blocks lie in it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::block::{self, BlockHeader, CellKey, HEADER_BYTES};
use crate::base::error::{Error, OnPath, Result, bad_input};
use crate::experiment::results::{Batch, Pair};

/// The first line: the format's version, and whether games come with their turns.
const WITH_TURNS: &[u8; 27] = b"millstat journal 1 turns=1\n";
const WITHOUT_TURNS: &[u8; 27] = b"millstat journal 1 turns=0\n";
/// The place of the version in it. A journal becomes one of format 2 with its first game that has details.
const VERSION_AT: usize = 17;

/// A block is written when it is this large, this old, or holds this much work.
const BLOCK_BYTES: usize = 1 << 18;
const BLOCK_AGE: Duration = Duration::from_millis(200);
const BLOCK_WORK: Duration = Duration::from_secs(1);
/// How often the disk is made to hold what was written, against a loss of power.
const SYNC_EVERY: Duration = Duration::from_secs(3);
/// Above any real block, so that a damaged length cannot fill the memory.
const LARGEST_BLOCK: u32 = 1 << 24;

pub struct Journal {
    path: PathBuf,
    has_turns: bool,
    state: Mutex<JournalState>,
}

struct JournalState {
    /// `None` for a journal that is only read, of which a merge may have more than it could keep open.
    file: Option<File>,
    /// The end of the last good block.
    length: u64,
    /// For each cell, the offset and header of its blocks, which follow on without a gap.
    blocks: FxHashMap<CellKey, Vec<(u64, BlockHeader)>>,
    /// The block being filled.
    header: BlockHeader,
    block: Vec<u8>,
    has_details: bool,
    work: Duration,
    written: Instant,
    synced: Instant,
}

impl Journal {
    pub fn create(path: &Path, has_turns: bool) -> Result<Self> {
        std::fs::write(path, if has_turns { WITH_TURNS } else { WITHOUT_TURNS }).on(path)?;
        Self::open(path, true)
    }

    /// Reads up to the first block that is torn or damaged. What follows will be played again.
    pub fn open(path: &Path, writable: bool) -> Result<Self> {
        let mut file = File::options().read(true).write(writable).open(path).on(path)?;
        let has_turns = Self::keeps_turns(path)?;
        let now = Instant::now();
        let (blocks, header, block, work) = Default::default();
        let length = WITH_TURNS.len() as u64;
        let mut state = JournalState {
            file: None,
            length,
            blocks,
            header,
            block,
            has_details: false,
            work,
            written: now,
            synced: now,
        };
        while let Some((header, _)) = read_block(&mut file, state.length).on(path)? {
            if header.first_pair != state.pairs(header.cell) {
                break;
            }
            state.index(header);
        }
        if writable {
            file.set_len(state.length).on(path)?;
            state.file = Some(file);
        }
        Ok(Self { path: path.to_owned(), has_turns, state: Mutex::new(state) })
    }

    /// Whether the journal in a file holds the turns of its games.
    pub fn keeps_turns(path: &Path) -> Result<bool> {
        let mut first_line = [0; WITH_TURNS.len()];
        let _a_short_file_is_refused_below = File::open(path).on(path)?.read_exact(&mut first_line);
        if first_line[VERSION_AT] == b'2' {
            first_line[VERSION_AT] = b'1';
        }
        match &first_line {
            WITH_TURNS => Ok(true),
            WITHOUT_TURNS => Ok(false),
            _ => Err(bad_input!("{} is not a journal that this release can read", path.display())),
        }
    }

    /// Whether a file is too short to hold any game, as after a kill while it was being created.
    pub fn is_blank(path: &Path) -> bool {
        path.metadata().map_or(true, |file| file.len() <= WITH_TURNS.len() as u64)
    }

    /// Whether every byte of its file could be read.
    pub fn is_whole(&self) -> bool {
        self.path
            .metadata()
            .is_ok_and(|file| self.state.lock().is_ok_and(|state| state.length == file.len()))
    }

    /// The room that a game takes if it comes with this many turns.
    pub fn bytes_for_a_game(turns: usize) -> usize {
        15 + 2 * turns
    }

    pub fn has_turns(&self) -> bool {
        self.has_turns
    }

    /// How many pairs of a cell it holds.
    pub fn pairs(&self, cell: CellKey) -> u64 {
        self.lock().pairs(cell)
    }

    /// The cells that it holds, in the order in which they were played.
    pub fn cells(&self) -> Vec<CellKey> {
        let mut starts: Vec<_> =
            self.lock().blocks.iter().map(|(cell, blocks)| (blocks[0].0, *cell)).collect();
        starts.sort_by_key(|(offset, _)| *offset);
        starts.into_iter().map(|(_, cell)| cell).collect()
    }

    /// The end of the block that holds a pair, if one does.
    pub fn block_end(&self, cell: CellKey, pair: u64) -> Option<u64> {
        self.lock().find(cell, pair).map(|(_, header)| header.end_pair())
    }

    /// Reads pairs that lie in one block.
    pub fn read(&self, cell: CellKey, pairs: Range<u64>) -> Result<Batch> {
        let damaged = || Error::Failed(format!("{} is damaged", self.path.display()));
        let mut state = self.lock();
        let (offset, _) = state.find(cell, pairs.start).ok_or_else(damaged)?;
        let read = match &mut state.file {
            Some(file) => read_block(file, offset),
            None => File::open(&self.path).and_then(|mut file| read_block(&mut file, offset)),
        };
        let (header, block) = read.on(&self.path)?.ok_or_else(damaged)?;
        drop(state);
        let (skip, take) = (pairs.start - header.first_pair, pairs.end - pairs.start);
        block::read_pairs(&block[HEADER_BYTES..], self.has_turns || cell.needs_turns(), skip, take)
            .ok_or_else(damaged)
    }

    /// Adds the pairs that follow those it holds of a cell, and which took `work` to play.
    pub fn append<'a>(
        &self,
        cell: CellKey,
        first_pair: u64,
        pairs: impl Iterator<Item = Pair<'a>>,
        work: Duration,
    ) -> Result<()> {
        let mut state = self.lock();
        for (number, pair) in (first_pair..).zip(pairs) {
            if state.header.cell != cell || state.block.len() >= BLOCK_BYTES {
                state.write_block().on(&self.path)?;
            }
            if state.block.is_empty() {
                state.header = BlockHeader { cell, first_pair: number, ..BlockHeader::default() };
                state.block.resize(HEADER_BYTES, 0);
            }
            state.header.pairs += 1;
            state.has_details |= pair.details != [None; 2];
            block::write_pair(pair, self.has_turns || cell.needs_turns(), &mut state.block);
        }
        state.work += work;
        if state.work >= BLOCK_WORK || state.written.elapsed() >= BLOCK_AGE {
            state.write_block().on(&self.path)?;
        }
        Ok(())
    }

    pub fn flush(&self) -> Result<()> {
        self.lock().write_block().on(&self.path)
    }

    fn lock(&self) -> MutexGuard<'_, JournalState> {
        self.state.lock().expect("no thread panics with the lock")
    }
}

impl JournalState {
    fn pairs(&self, cell: CellKey) -> u64 {
        let last = self.blocks.get(&cell).and_then(|blocks| blocks.last());
        last.map_or(0, |(_, header)| header.end_pair())
    }

    fn find(&self, cell: CellKey, pair: u64) -> Option<(u64, BlockHeader)> {
        let blocks = self.blocks.get(&cell)?;
        blocks.get(blocks.partition_point(|(_, header)| header.end_pair() <= pair)).copied()
    }

    /// Notes the block that lies at the end of the good ones.
    fn index(&mut self, header: BlockHeader) {
        self.blocks.entry(header.cell).or_default().push((self.length, header));
        self.length += HEADER_BYTES as u64 + u64::from(header.payload_bytes);
    }

    fn write_block(&mut self) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        if std::mem::take(&mut self.has_details) {
            file.seek(SeekFrom::Start(VERSION_AT as u64))?;
            file.write_all(b"2")?;
        }
        if !self.block.is_empty() {
            self.header.seal(&mut self.block);
            file.seek(SeekFrom::Start(self.length))?;
            file.write_all(&self.block)?;
        }
        if self.synced.elapsed() >= SYNC_EVERY {
            file.sync_data()?;
            self.synced = Instant::now();
        }
        if !self.block.is_empty() {
            self.header.payload_bytes = (self.block.len() - HEADER_BYTES) as u32;
            self.index(self.header);
            self.block.clear();
        }
        (self.work, self.written) = (Duration::ZERO, Instant::now());
        Ok(())
    }
}

/// `None` where there is no whole, intact block.
fn read_block(file: &mut File, offset: u64) -> io::Result<Option<(BlockHeader, Vec<u8>)>> {
    let mut block = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    (&mut *file).take(HEADER_BYTES as u64).read_to_end(&mut block)?;
    let Some(header) = block.first_chunk().map(BlockHeader::read) else { return Ok(None) };
    let length = header.payload_bytes.min(LARGEST_BLOCK);
    block.reserve_exact(length as usize);
    (&mut *file).take(length.into()).read_to_end(&mut block)?;
    let is_whole = block.len() - HEADER_BYTES == header.payload_bytes as usize;
    Ok((is_whole && block::is_intact(&block)).then_some((header, block)))
}
