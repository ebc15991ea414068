//! One sector's file of wins, draws and losses.
//!
//! ```text
//! millstat wdl 1 CHECKSUM      the format's version, and the XXH3 of the header and index, in hex
//! {"rules": …}                 the `WdlHeader`, on one line
//! eight bytes for each block   where it ends among the blocks, and 32 bits of its XXH3, seeded
//!                              with its number; both little-endian
//! the blocks                   each 32,768 positions in the order of the index, as raw DEFLATE
//! ```
//!
//! A block inflates to a bit for each position that has the first of the header's `marked` results,
//! and then the same for the second. They are the two rarest. A block with neither is left empty.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use memmap2::Mmap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::census::Census;
use super::sector_files::SectorFile;
use super::signature::{Signature, damaged, split_line};
use crate::base::error::Result;
use crate::game::Rules;
use crate::solve::index::layout::Layout;
use crate::solve::value::rules::ValueRules;

const SIGNATURE: Signature = Signature { kind: "millstat wdl", version: 1 };
/// The quickest that fits its codes to the data.
const LEVEL: Compression = Compression::new(2);
const WORDS: usize = 512;
const BYTES: usize = 2 * 8 * WORDS;
pub const BLOCK_POSITIONS: usize = 64 * WORDS;

/// Of 64 positions in a row, those that the side to move wins, and those that it does not lose.
pub type ResultBits = [u64; 2];
pub type Block = [ResultBits; WORDS];

#[derive(Serialize, Deserialize)]
struct WdlHeader {
    /// The rules that the values depend on.
    rules: String,
    sector: String,
    census: Census,
    /// 0 stands for a win, 1 for a draw and 2 for a loss.
    marked: [usize; 2],
}

pub struct WdlFile {
    pub layout: Layout,
    pub census: Census,
    marked: [usize; 2],
    path: PathBuf,
    file: Mmap,
    index_start: usize,
}

pub fn result_in(block: &Block, place: usize) -> Ordering {
    let [won, held] = block[place / 64 % WORDS].map(|word| word >> (place % 64) & 1);
    (won + held).cmp(&1)
}

impl SectorFile for WdlFile {
    const EXTENSION: &str = "wdl";

    /// Maps a file into memory, and checks all but its blocks. Each is checked when it is read.
    fn open(path: &Path, rules: &Rules, layout: Layout) -> Result<Self> {
        let rules = ValueRules::in_sector(rules, layout.sector);
        let (file, start, stated) = SIGNATURE.open(path)?;
        let (header, body) = split_line(&file[start..]).unwrap_or_default();
        let index_start = file.len() - body.len();
        let header: WdlHeader =
            serde_json::from_str(header).map_err(|_| damaged(path, "it has no header"))?;
        if header.rules != rules.to_string() || header.sector != layout.sector.to_string() {
            return Err(damaged(path, &format!("it holds {} for {}", header.sector, header.rules)));
        }
        let WdlHeader { census, marked, .. } = header;
        let table = Self { layout, census, marked, path: path.to_owned(), file, index_start };
        let head = table.file.get(start..table.blocks_start());
        if head.map(xxh3_64) != Some(stated) || marked.iter().any(|&result| result > 2) {
            return Err(damaged(path, "its checksum is wrong"));
        }
        if table.blocks_start() + table.entry(table.blocks() - 1).0 != table.file.len() {
            return Err(damaged(path, "its length is wrong"));
        }
        Ok(table)
    }

    fn checked_census(&self) -> Result<Census> {
        (0..self.blocks()).try_for_each(|number| self.stored(number).map(drop))?;
        Ok(self.census)
    }
}

impl WdlFile {
    /// `words` gives the table from any word on. The file appears whole or not at all.
    pub fn write<I: Iterator<Item = ResultBits>>(
        path: &Path,
        rules: &Rules,
        layout: &Layout,
        census: Census,
        words: impl Fn(usize) -> I + Sync,
    ) -> Result<()> {
        let mut results = [0, 1, 2];
        results.sort_by_key(|&result| census.positions[result]);
        let (marked, size) = ([results[0], results[1]], layout.size());
        let compress = |deflater: &mut Compress, block: usize| {
            let mut bytes = [0; BYTES];
            let places = (block * BLOCK_POSITIONS..size).step_by(64).take(WORDS);
            for (word, (place, [won, held])) in places.zip(words(block * WORDS)).enumerate() {
                let in_table = u64::MAX >> (place + 64).saturating_sub(size);
                for (half, result) in marked.into_iter().enumerate() {
                    let bits = [won, held & !won, !held][result] & in_table;
                    bytes.as_chunks_mut().0[half * WORDS + word] = bits.to_le_bytes();
                }
            }
            deflate(deflater, &bytes)
        };
        let blocks = (0..size.div_ceil(BLOCK_POSITIONS)).into_par_iter();
        let blocks: Vec<_> = blocks.map_init(|| Compress::new(LEVEL, false), compress).collect();

        let (rules, sector) =
            (ValueRules::in_sector(rules, layout.sector).to_string(), layout.sector.to_string());
        let header = serde_json::to_string(&WdlHeader { rules, sector, census, marked });
        let (mut head, mut end) =
            ((header.expect("a header is plain data") + "\n").into_bytes(), 0);
        for (number, block) in blocks.iter().enumerate() {
            end += block.len() as u32;
            head.extend([end, checksum(block, number)].map(u32::to_le_bytes).as_flattened());
        }
        let parts = [&head].into_iter().chain(&blocks).map(Vec::as_slice);
        SIGNATURE.write(path, &path.with_extension("part"), xxh3_64(&head), parts)
    }

    /// The whole table, on the threads of the current pool.
    pub fn read_all(&self) -> Result<Vec<Block>> {
        let mut blocks = vec![[[0; 2]; WORDS]; self.blocks()];
        let each = blocks.par_iter_mut().enumerate();
        each.try_for_each(|(number, block)| self.read(number, block)).map(|()| blocks)
    }

    pub fn read(&self, number: usize, block: &mut Block) -> Result<()> {
        let (stored, mut bytes) = (self.stored(number)?, [0; BYTES]);
        if !stored.is_empty() && !inflate(stored, &mut bytes) {
            return Err(damaged(&self.path, "a block does not inflate"));
        }
        let (first, second) = bytes.as_chunks().0.split_at(WORDS);
        for (bits, (first, second)) in block.iter_mut().zip(first.iter().zip(second)) {
            let (first, second) = (u64::from_le_bytes(*first), u64::from_le_bytes(*second));
            let with = |result: usize| match result {
                _ if result == self.marked[0] => first,
                _ if result == self.marked[1] => second,
                _ => !(first | second),
            };
            *bits = [with(0), !with(2)];
        }
        Ok(())
    }

    fn stored(&self, number: usize) -> Result<&[u8]> {
        let start = number.checked_sub(1).map_or(0, |before| self.entry(before).0);
        let (end, stated) = self.entry(number);
        let stored = self.file[self.blocks_start()..].get(start..end);
        let stored = stored.filter(|stored| checksum(stored, number) == stated);
        stored.ok_or_else(|| damaged(&self.path, "its checksum is wrong"))
    }

    fn blocks(&self) -> usize {
        self.layout.size().div_ceil(BLOCK_POSITIONS)
    }

    fn blocks_start(&self) -> usize {
        self.index_start + 8 * self.blocks()
    }

    /// The end and the checksum of a block.
    fn entry(&self, number: usize) -> (usize, u32) {
        let entry = u64::from_le_bytes(self.file[self.index_start..].as_chunks().0[number]);
        (entry as u32 as usize, (entry >> 32) as u32)
    }
}

fn checksum(stored: &[u8], number: usize) -> u32 {
    xxh3_64_with_seed(stored, number as u64) as u32
}

fn deflate(deflater: &mut Compress, bytes: &[u8; BYTES]) -> Vec<u8> {
    if *bytes == [0; BYTES] {
        return Vec::new();
    }
    let mut stored = [0; 2 * BYTES];
    deflater.reset();
    let status = deflater.compress(bytes, &mut stored, FlushCompress::Finish);
    assert!(matches!(status, Ok(Status::StreamEnd)), "no block doubles in size");
    stored[..deflater.total_out() as usize].to_vec()
}

fn inflate(stored: &[u8], bytes: &mut [u8; BYTES]) -> bool {
    thread_local!(static INFLATER: RefCell<Decompress> = Decompress::new(false).into());
    INFLATER.with_borrow_mut(|inflater| {
        inflater.reset(false);
        let status = inflater.decompress(stored, bytes, FlushDecompress::Finish);
        matches!(status, Ok(Status::StreamEnd)) && inflater.total_out() == BYTES as u64
    })
}
