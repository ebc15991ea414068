//! One sector's file of wins, draws and losses.
//!
//! ```text
//! millstat wdl 2 CHECKSUM      the format's version, and the XXH3 of the header and index, in hex
//! {"rules": …}                 the `WdlHeader`, on one line
//! eight bytes for each block   where it ends among the blocks, and 32 bits of its XXH3, seeded
//!                              with its number; both little-endian
//! the blocks                   in the order of the index. Only these differ in format 1
//! ```

use std::path::{Path, PathBuf};

use memmap2::Mmap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::census::Census;
use super::sector_files::SectorFile;
use super::signature::{Signature, Signed, damaged, split_line};
use super::wdl_block::{BLOCK_POSITIONS, Block, ResultBits, WORDS, decode, encode, inflate};
use crate::base::error::Result;
use crate::game::Rules;
use crate::solve::index::layout::Layout;
use crate::solve::index::sector::Sector;
use crate::solve::value::rules::ValueRules;

const SIGNATURE: Signature = Signature { kind: "millstat wdl", version: 2 };

#[derive(Serialize, Deserialize)]
struct WdlHeader {
    /// The rules that the values depend on.
    rules: String,
    sector: String,
    census: Census,
    /// The results that the blocks of format 1 mark.
    #[serde(skip_serializing)]
    marked: Option<[usize; 2]>,
}

pub struct WdlFile {
    pub layout: Layout,
    pub census: Census,
    marked: Option<[usize; 2]>,
    path: PathBuf,
    file: Mmap,
    index_start: usize,
}

/// Words that follow each other in a table, with the blocks that lie wholly among them encoded.
pub struct WdlStretch {
    before: Vec<ResultBits>,
    blocks: Vec<Vec<u8>>,
    after: Vec<ResultBits>,
}

impl WdlStretch {
    /// `start` is the number of the first word in the table.
    pub fn new(start: usize, words: &[ResultBits]) -> Self {
        let (before, rest) = words.split_at(words.len().min(start.next_multiple_of(WORDS) - start));
        let (blocks, after) = rest.as_chunks::<WORDS>();
        let blocks = blocks.iter().map(|block| encode(block)).collect();
        Self { before: before.into(), blocks, after: after.into() }
    }

    fn join(stretches: Vec<Self>) -> Vec<Vec<u8>> {
        let (mut blocks, mut open) = (Vec::new(), Vec::new());
        for stretch in stretches {
            open.extend(stretch.before);
            if open.len() == WORDS {
                blocks.push(encode(&std::mem::take(&mut open)));
            }
            blocks.extend(stretch.blocks);
            open.extend(stretch.after);
        }
        blocks.extend((!open.is_empty()).then(|| encode(&open)));
        blocks
    }
}

impl SectorFile for WdlFile {
    const EXTENSION: &str = "wdl";

    /// Maps a file into memory, and checks all but its blocks. Each is checked when it is read.
    fn open(path: &Path, rules: &Rules, layout: Layout) -> Result<Self> {
        let rules = ValueRules::in_sector(rules, layout.sector);
        let Signed { file, version, checksum, start } = SIGNATURE.open(path)?;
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
        if head.map(xxh3_64) != Some(checksum) || marked.is_some() != (version == 1) {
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
    /// The stretches make up the whole table. The file appears whole or not at all.
    pub fn write(
        path: &Path,
        rules: &Rules,
        sector: Sector,
        census: Census,
        stretches: Vec<WdlStretch>,
    ) -> Result<()> {
        let blocks = WdlStretch::join(stretches);
        let (rules, sector) =
            (ValueRules::in_sector(rules, sector).to_string(), sector.to_string());
        let header = serde_json::to_string(&WdlHeader { rules, sector, census, marked: None });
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
        let stored = self.stored(number)?;
        match self.marked {
            Some(marked) => inflate(stored, marked, block),
            None => decode(stored, block),
        }
        .ok_or_else(|| damaged(&self.path, "a block does not unpack"))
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
