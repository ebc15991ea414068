//! A journal's file, and where each cell's blocks lie in it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::block::{self, BlockHeader, CellKey, HEADER_BYTES};
use crate::base::error::{Error, OnPath, Result, bad_input};
use crate::experiment::definition::CellInfo;
use crate::experiment::results::{Batch, Pair};
use crate::run::store::identity::Games;

pub const JOURNAL: &str = "journal.bin";
/// The first line: the format's version, and whether games come with their turns.
const WITH_TURNS: &[u8; 27] = b"millstat journal 1 turns=1\n";
const WITHOUT_TURNS: &[u8; 27] = b"millstat journal 1 turns=0\n";
/// The place of the version in it. A journal becomes one of format 2 with its first game that has
/// details, and one of format 3 with its first step that is no pair of games.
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
    good_bytes: u64,
    /// For each cell, the offset and header of its blocks, which follow on without a gap.
    blocks: FxHashMap<CellKey, Vec<(u64, BlockHeader)>>,
    /// The block being filled.
    header: BlockHeader,
    block: Vec<u8>,
    /// The format that this block needs, if that is not the first.
    version: Option<u8>,
    work: Duration,
    written: Instant,
    synced: Instant,
}

impl Journal {
    pub fn create(path: &Path, has_turns: bool) -> Result<Self> {
        std::fs::write(path, if has_turns { WITH_TURNS } else { WITHOUT_TURNS }).on(path)?;
        Self::open_to_append(path)
    }

    /// Cuts off all that follows the last good block, which will be played again.
    pub fn open_to_append(path: &Path) -> Result<Self> {
        let journal = Self::open_to_read(path)?;
        let file = File::options().read(true).write(true).open(path).on(path)?;
        file.set_len(journal.lock().good_bytes).on(path)?;
        journal.lock().file = Some(file);
        Ok(journal)
    }

    /// Reads up to the first block that is torn or damaged.
    pub fn open_to_read(path: &Path) -> Result<Self> {
        let mut file = File::open(path).on(path)?;
        let has_turns = Self::keeps_turns(path)?;
        let now = Instant::now();
        let mut state = JournalState {
            file: None,
            good_bytes: WITH_TURNS.len() as u64,
            blocks: FxHashMap::default(),
            header: BlockHeader::default(),
            block: Vec::new(),
            version: None,
            work: Duration::ZERO,
            written: now,
            synced: now,
        };
        while let Some((header, _)) = read_block(&mut file, state.good_bytes).on(path)? {
            if header.first_pair != state.pairs(header.cell) {
                break;
            }
            state.index(header);
        }
        Ok(Self { path: path.to_owned(), has_turns, state: Mutex::new(state) })
    }

    /// Whether the journal in a file holds the turns of its games.
    pub fn keeps_turns(path: &Path) -> Result<bool> {
        let mut first_line = [0; WITH_TURNS.len()];
        let _a_short_file_is_refused_below = File::open(path).on(path)?.read_exact(&mut first_line);
        if matches!(first_line[VERSION_AT], b'2' | b'3') {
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
            .is_ok_and(|file| self.state.lock().is_ok_and(|state| state.good_bytes == file.len()))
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

    /// Whether it has every game of those of a finished run's cells that `count`.
    pub fn holds(&self, games: &Games, counts: impl Fn(&CellInfo) -> bool) -> bool {
        let plan = &games.experiment;
        let mut cells = plan.cells.iter().zip(&games.cells).filter(|(cell, _)| counts(cell));
        cells.all(|(cell, outcome)| 2 * self.pairs(CellKey::new(plan, cell)) >= outcome.games)
    }

    /// How many pairs or steps it holds in all.
    pub fn steps(&self) -> u64 {
        let state = self.lock();
        state.blocks.keys().map(|&cell| state.pairs(cell)).sum()
    }

    /// Reads pairs that lie in one block.
    pub fn read(&self, cell: CellKey, pairs: Range<u64>) -> Result<Batch> {
        let with_turns = self.has_turns || cell.needs_turns();
        self.decode(cell, pairs, |payload, within| block::read_pairs(payload, with_turns, within))
    }

    /// Reads the results of steps that lie in one block.
    pub fn read_steps<T: DeserializeOwned>(
        &self,
        series: CellKey,
        steps: Range<u64>,
    ) -> Result<Vec<T>> {
        self.decode(series, steps, block::read_steps)
    }

    /// `decode` gets the block's payload, and the numbers as they count from its first.
    fn decode<T>(
        &self,
        cell: CellKey,
        numbers: Range<u64>,
        decode: impl FnOnce(&[u8], Range<u64>) -> Option<T>,
    ) -> Result<T> {
        let damaged = || Error::Failed(format!("{} is damaged", self.path.display()));
        let mut state = self.lock();
        let (offset, _) = state.find(cell, numbers.start).ok_or_else(damaged)?;
        let read = match &mut state.file {
            Some(file) => read_block(file, offset),
            None => File::open(&self.path).and_then(|mut file| read_block(&mut file, offset)),
        };
        let (header, block) = read.on(&self.path)?.ok_or_else(damaged)?;
        drop(state);
        let within = numbers.start - header.first_pair..numbers.end - header.first_pair;
        decode(&block[HEADER_BYTES..], within).ok_or_else(damaged)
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
            state.make_room(cell, number).on(&self.path)?;
            if pair.details != [None; 2] {
                state.version = Some(b'2');
            }
            block::write_pair(pair, self.has_turns || cell.needs_turns(), &mut state.block);
        }
        state.write_if_due(work).on(&self.path)
    }

    /// Adds the next step of a series, whose result is `encoded` by postcard.
    pub fn append_step(&self, series: CellKey, number: u64, encoded: &[u8]) -> Result<()> {
        let mut state = self.lock();
        state.make_room(series, number).on(&self.path)?;
        state.version = Some(b'3');
        state.block.extend(encoded);
        state.write_if_due(Duration::ZERO).on(&self.path)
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
        self.blocks.entry(header.cell).or_default().push((self.good_bytes, header));
        self.good_bytes += HEADER_BYTES as u64 + u64::from(header.payload_bytes);
    }

    /// For one more pair or step.
    fn make_room(&mut self, cell: CellKey, number: u64) -> io::Result<()> {
        if self.header.cell != cell || self.block.len() >= BLOCK_BYTES {
            self.write_block()?;
        }
        if self.block.is_empty() {
            self.header = BlockHeader { cell, first_pair: number, ..BlockHeader::default() };
            self.block.resize(HEADER_BYTES, 0);
        }
        self.header.pairs += 1;
        Ok(())
    }

    fn write_if_due(&mut self, more_work: Duration) -> io::Result<()> {
        self.work += more_work;
        let is_due = self.work >= BLOCK_WORK || self.written.elapsed() >= BLOCK_AGE;
        if is_due { self.write_block() } else { Ok(()) }
    }

    fn write_block(&mut self) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        if let Some(version) = self.version.take() {
            file.seek(SeekFrom::Start(VERSION_AT as u64))?;
            file.write_all(&[version])?;
        }
        if !self.block.is_empty() {
            self.header.seal(&mut self.block);
            file.seek(SeekFrom::Start(self.good_bytes))?;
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
