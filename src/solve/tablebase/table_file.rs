//! What all kinds of table share: a first line with their kind, version and checksum, a header on
//! the second, and blocks that are checked whenever they are read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::census::Census;
use crate::base::disk::{Stamp, stamp};
use crate::base::error::{Error, OnPath, Result, bad_input};
use crate::solve::index::sector::Sector;
use crate::solve::value::rules::ValueRules;

pub const WRONG_CHECKSUM: &str = "its checksum is wrong";
const LONGEST_LINE: u64 = 1000;

pub struct Signature {
    pub kind: &'static str,
    /// The one that is written. All before it are read too.
    pub version: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    /// The rules that the values depend on.
    rules: String,
    sector: String,
    pub census: Census,
    /// The results that the blocks mark, in format 1 of the tables without distances.
    #[serde(skip_serializing)]
    pub marked: Option<[usize; 2]>,
}

impl Header {
    pub fn line(rules: ValueRules, sector: Sector, census: Census) -> Vec<u8> {
        let header =
            Self { rules: rules.to_string(), sector: sector.to_string(), census, marked: None };
        (serde_json::to_string(&header).expect("a header is plain data") + "\n").into()
    }
}

/// A file whose first two lines have been read.
pub struct Opened {
    pub version: u32,
    pub checksum: u64,
    pub header: Header,
    pub header_line: Vec<u8>,
    pub rest: BufReader<File>,
    /// It starts after those lines, and has no blocks yet.
    pub blocks: StoredBlocks,
}

impl Signature {
    /// The file appears whole or not at all. It is written as `unfinished`, a fixed name, so that
    /// what a kill leaves behind is replaced on resuming.
    pub fn write<'a>(
        &self,
        path: &Path,
        unfinished: &Path,
        checksum: u64,
        parts: impl IntoIterator<Item = &'a [u8]>,
    ) -> Result<()> {
        let write = || {
            let mut file = BufWriter::with_capacity(1 << 20, File::create(unfinished)?);
            writeln!(file, "{} {} {checksum:016x}", self.kind, self.version)?;
            parts.into_iter().try_for_each(|part| file.write_all(part))?;
            file.into_inner()?.sync_data()?;
            std::fs::rename(unfinished, path)
        };
        write().on(path)
    }

    /// Refuses a file that is not this sector's under the rules that its version names.
    pub fn open(
        &self,
        path: &Path,
        rules_in: &dyn Fn(u32) -> ValueRules,
        sector: Sector,
    ) -> Result<Opened> {
        let stamp = stamp(path);
        let mut rest = BufReader::new(File::open(path).map_err(|cause| unreadable(path, cause))?);
        let mut next_line = || {
            let mut line = Vec::new();
            let read = rest.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
            read.map(|_| line).map_err(|cause| unreadable(path, cause))
        };
        let first_line = next_line()?;
        let (version, checksum) = self.version_and_checksum(path, &first_line)?;
        let header_line = next_line()?;
        let header: Header =
            serde_json::from_slice(&header_line).map_err(|_| damaged(path, "it has no header"))?;
        if header.rules != rules_in(version).to_string() || header.sector != sector.to_string() {
            return Err(damaged(path, &format!("it holds {} for {}", header.sector, header.rules)));
        }
        let start = first_line.len() + header_line.len();
        let blocks = StoredBlocks { path: path.to_owned(), stamp, start, index: Vec::new() };
        Ok(Opened { version, checksum, header, header_line, rest, blocks })
    }

    fn version_and_checksum(&self, path: &Path, line: &[u8]) -> Result<(u32, u64)> {
        let name = path.display();
        let words = str::from_utf8(line).ok().and_then(|line| line.strip_prefix(self.kind));
        let words = words.and_then(|words| words.trim().split_once(' '));
        let (version, checksum) = words.ok_or_else(|| damaged(path, "it is not a table"))?;
        match (version.parse::<u32>(), u64::from_str_radix(checksum, 16)) {
            (Ok(newer), _) if newer > self.version => {
                Err(bad_input!("{name} has format {newer}, which needs a newer millstat"))
            }
            (Ok(version @ 1..), Ok(checksum)) => Ok((version, checksum)),
            _ => Err(damaged(path, WRONG_CHECKSUM)),
        }
    }
}

/// Where a block ends among the blocks, and its checksum.
pub struct BlockEntry {
    pub end: u32,
    pub checksum: u32,
}

impl BlockEntry {
    /// For the block that follows those of an index.
    pub fn after(index: &[Self], block: &[u8]) -> Self {
        let start = index.last().map_or(0, |before| before.end);
        Self { end: start + block.len() as u32, checksum: checksum_of(block, index.len()) }
    }
}

/// The blocks of a file. Their index stays in memory, so whatever becomes of the file, no other bytes
/// can pass for them. The file is not kept open, as a folder may have more than a process may open.
pub struct StoredBlocks {
    pub path: PathBuf,
    /// As it was on opening.
    stamp: Stamp,
    /// Where the first lies in the file.
    pub start: usize,
    pub index: Vec<BlockEntry>,
}

impl StoredBlocks {
    /// Where a block starts among the blocks.
    pub fn offset(&self, number: usize) -> usize {
        number.checked_sub(1).map_or(0, |before| self.index[before].end as usize)
    }

    /// Some blocks in a row, each of them checked.
    pub fn read(&self, numbers: Range<usize>) -> Result<Vec<u8>> {
        let first = self.offset(numbers.start);
        let mut bytes = vec![0; self.offset(numbers.end) - first];
        let read = File::open(&self.path).and_then(|mut file| {
            file.seek(SeekFrom::Start((self.start + first) as u64))?;
            file.read_exact(&mut bytes)
        });
        let is_right = |number: usize| {
            let block = &bytes[self.offset(number) - first..self.offset(number + 1) - first];
            checksum_of(block, number) == self.index[number].checksum
        };
        match read {
            Ok(()) if numbers.into_iter().all(is_right) => Ok(bytes),
            Err(cause) if cause.kind() != io::ErrorKind::UnexpectedEof => {
                Err(unreadable(&self.path, cause))
            }
            _ if stamp(&self.path) != self.stamp => {
                Err(bad_input!("{} was changed while it was in use", self.path.display()))
            }
            _ => Err(damaged(&self.path, WRONG_CHECKSUM)),
        }
    }
}

fn checksum_of(block: &[u8], number: usize) -> u32 {
    xxh3_64_with_seed(block, number as u64) as u32
}

pub fn unreadable(path: &Path, cause: io::Error) -> Error {
    bad_input!("cannot read {}: {cause}", path.display())
}

pub fn damaged(path: &Path, why: &str) -> Error {
    bad_input!("{} is damaged: {why}. Delete it and solve again", path.display())
}
