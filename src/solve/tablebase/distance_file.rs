//! One sector's file.
//!
//! ```text
//! millstat table 1 CHECKSUM     the format's version, and the XXH3 of all after this line, in hex
//! {"rules": …}                  the `Header`, on one line
//! a byte for each position      0 for a draw, 255 for a far end, else the distance + 1
//! six bytes for each far end    its place and its distance, little-endian, in the order of places
//! ```
//!
//! The endings with three pieces have format 2, which holds their [`Steps`]. There a byte stands for
//! one of the 255 commonest last steps, and the [`Legend`] follows in postcard's encoding.

use std::cmp::Reverse;
use std::io::{ErrorKind::UnexpectedEof, Read};
use std::path::Path;

use fearless_simd::Simd;
use itertools::Itertools;
use memmap2::MmapMut;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::block::Block;
use super::census::Census;
use super::sector_files::{Home, SectorFile};
use super::table_file::{
    BlockEntry, Header, Opened, Signature, StoredBlocks, WRONG_CHECKSUM, damaged, unreadable,
};
use crate::base::cpu::zeroed_pages;
use crate::base::error::Result;
use crate::game::{PointSet, Rules};
use crate::solve::index::layout::Layout;
use crate::solve::index::sector::Sector;
use crate::solve::value::rules::ValueRules;
use crate::solve::value::standing::Standing;
use crate::solve::value::state::State;
use crate::solve::value::steps::{Step, Steps};
use crate::solve::value::true_value::TrueValue;

const WITH_STEPS: Signature = Signature { kind: "millstat table", version: 2 };
const PLAIN: Signature = Signature { version: 1, ..WITH_STEPS };
const FAR: u8 = 255;
/// From the disk, the positions' bytes are read in blocks of so many, which fit the cache of the other tables.
pub const BLOCK_CODES: usize = size_of::<Block>();
/// Opening reads so many at once, and hashes them while the processor's cache has them.
const CODES_AT_ONCE: usize = 32 * BLOCK_CODES;

pub struct DistanceFile {
    pub layout: Layout,
    pub census: Census,
    /// One for each position, or none where they stay on the disk.
    pub codes: MmapMut,
    /// Empty unless they do.
    pub blocks: StoredBlocks,
    /// Whether its steps tell `to_shot`, as those of format 2 do.
    pub counts_turns: bool,
    legend: Legend,
    /// What each byte is worth with the count at 0.
    values: [TrueValue; 256],
}

/// What the bytes of the positions stand for.
#[derive(Serialize, Deserialize)]
struct Legend {
    steps: Steps,
    /// The last step of each byte but [`FAR`].
    common: Vec<u32>,
    /// The place and the last step of each position with that byte, in the order of places.
    far_ends: Vec<(u32, u32)>,
}

impl Legend {
    /// In format 1 each distance is a step of its own, which holds at any count.
    fn of_distances(far_ends: &[u8]) -> Self {
        let mut steps = Steps::new();
        for value in (0..State::LONGEST).map(TrueValue::decided_in) {
            steps.add(Step { earlier: 0, turns_left: 0, value });
        }
        let far_end = |&[a, b, c, d, low, high]: &[u8; 6]| {
            (u32::from_le_bytes([a, b, c, d]), u32::from(u16::from_le_bytes([low, high])) + 1)
        };
        let far_ends = far_ends.as_chunks().0.iter().map(far_end).collect();
        Self { steps, common: (0..FAR.into()).collect(), far_ends }
    }
}

impl SectorFile for DistanceFile {
    const EXTENSION: &str = "table";

    /// Checks all of it. The file has no checksums for its blocks, so those are noted on the way.
    fn open(path: &Path, rules: &Rules, layout: Layout, home: Home) -> Result<Self> {
        let rules_in = |version| match version {
            1 => ValueRules::of(rules),
            _ => ValueRules::in_sector(rules, layout.sector),
        };
        let Opened { version, checksum, header, header_line, mut rest, mut blocks } =
            WITH_STEPS.open(path, &rules_in, layout.sector)?;
        let mut whole = checksum_for(version);
        whole.update(&header_line);
        let mut check_next = |codes: &mut [u8]| match rest.read_exact(codes) {
            Err(cause) if cause.kind() == UnexpectedEof => Err(damaged(path, WRONG_CHECKSUM)),
            read => read.map(|()| whole.update(codes)).map_err(|cause| unreadable(path, cause)),
        };
        let mut codes = zeroed_pages(if home == Home::Memory { layout.size() } else { 0 });
        codes.chunks_mut(CODES_AT_ONCE).try_for_each(&mut check_next)?;
        let mut passing = Vec::new();
        for start in (codes.len()..layout.size()).step_by(CODES_AT_ONCE) {
            passing.resize(CODES_AT_ONCE.min(layout.size() - start), 0);
            check_next(&mut passing)?;
            for block in passing.chunks(BLOCK_CODES) {
                blocks.index.push(BlockEntry::after(&blocks.index, block));
            }
        }
        let mut tail = Vec::new();
        rest.read_to_end(&mut tail).map_err(|cause| unreadable(path, cause))?;
        whole.update(&tail);
        if whole.digest() != checksum {
            return Err(damaged(path, WRONG_CHECKSUM));
        }
        let counts_turns = version == WITH_STEPS.version;
        let legend = match counts_turns {
            true => postcard::from_bytes(&tail).map_err(|_| damaged(path, "it has no legend"))?,
            false => Legend::of_distances(&tail),
        };
        let values = std::array::from_fn(|code| {
            legend.steps.value(legend.common.get(code).map_or(0, |&it| it), Standing::UNLIMITED)
        });
        Ok(Self { layout, census: header.census, codes, blocks, counts_turns, legend, values })
    }

    fn checked_census(&self) -> Result<Census> {
        Ok(self.census)
    }
}

/// A table of one format must not pass for one of the other.
fn checksum_for(version: u32) -> Xxh3 {
    Xxh3::with_seed(u64::from(version) - 1)
}

fn codes_of<T: Sync>(positions: &[T], code: impl Fn(&T) -> u8 + Sync) -> Vec<u8> {
    let mut codes = vec![0; positions.len()];
    codes.par_chunks_mut(1 << 16).zip(positions.par_chunks(1 << 16)).for_each(|(codes, some)| {
        codes.iter_mut().zip(some).for_each(|(slot, position)| *slot = code(position));
    });
    codes
}

/// The file appears whole or not at all.
fn write_parts(signature: Signature, path: &Path, parts: [&[u8]; 3]) -> Result<()> {
    let mut checksum = checksum_for(signature.version);
    parts.iter().for_each(|part| checksum.update(part));
    signature.write(path, &path.with_file_name("unfinished.part"), checksum.digest(), parts)
}

impl DistanceFile {
    pub fn write(
        path: &Path,
        rules: ValueRules,
        sector: Sector,
        census: Census,
        states: &[State],
    ) -> Result<()> {
        let codes =
            codes_of(states, |it| it.distance().map_or(0, |d| (d + 1).min(FAR.into()) as u8));
        let mut far_ends = Vec::new();
        for place in memchr::memchr_iter(FAR, &codes) {
            far_ends.extend((place as u32).to_le_bytes());
            far_ends.extend(states[place].distance().into_iter().flat_map(u16::to_le_bytes));
        }
        write_parts(PLAIN, path, [&Header::line(rules, sector, census), &codes, &far_ends])
    }

    pub fn write_steps(
        path: &Path,
        rules: &Rules,
        sector: Sector,
        census: Census,
        steps: Steps,
        last_steps: &[u32],
    ) -> Result<()> {
        let mut uses = vec![0_u32; steps.len()];
        last_steps.iter().for_each(|&step| uses[step as usize] += 1);
        let by_use = (0..steps.len() as u32).sorted_by_key(|&step| Reverse(uses[step as usize]));
        let (common, mut code_of) = (by_use.take(FAR.into()).collect_vec(), vec![FAR; steps.len()]);
        common.iter().zip(0..FAR).for_each(|(&step, code)| code_of[step as usize] = code);
        let codes = codes_of(last_steps, |&step| code_of[step as usize]);
        let far_ends =
            memchr::memchr_iter(FAR, &codes).map(|at| (at as u32, last_steps[at])).collect();
        let legend =
            postcard::to_allocvec(&Legend { steps, common, far_ends }).expect("it is plain data");
        let header = Header::line(ValueRules::in_sector(rules, sector), sector, census);
        write_parts(WITH_STEPS, path, [&header, &codes, &legend])
    }

    /// Of a table in memory, with the count at 0.
    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, occupied: PointSet, movers: PointSet) -> TrueValue {
        self.value_at(self.layout.place(simd, occupied, movers))
    }

    /// Of a table in memory, with the count at 0.
    #[inline(always)]
    pub fn value_at(&self, place: usize) -> TrueValue {
        match self.codes[place] {
            FAR => self.steps().value(self.far_end(place), Standing::UNLIMITED),
            code => self.values[usize::from(code)],
        }
    }

    pub fn steps(&self) -> &Steps {
        &self.legend.steps
    }

    /// What the byte at a place stands for.
    #[inline(always)]
    pub fn last_step(&self, code: u8, place: usize) -> u32 {
        self.legend.common.get(usize::from(code)).map_or_else(|| self.far_end(place), |&step| step)
    }

    #[cold]
    fn far_end(&self, place: usize) -> u32 {
        let far_ends = &self.legend.far_ends;
        far_ends[far_ends.partition_point(|&(at, _)| (at as usize) < place)].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Variant;
    use crate::solve::index::layout::Index;
    use crate::solve::tablebase::block_cache::BlockCache;

    /// The games that the other tests solve have no distance that a byte cannot hold.
    #[test]
    fn every_distance_is_read_back() {
        let sector = Sector { pieces: [2, 1], hands: [1, 2] };
        let layout = Index::new(Variant::default().rules.board).layout(sector);
        let distances = || (0..layout.size()).map(|place| place as u16 % State::LONGEST);
        assert!(distances().max() > Some(300));
        let states: Vec<_> = distances().map(State::decided_in).collect();
        let folder = tempfile::tempdir().unwrap();
        let (path, rules) =
            (folder.path().join("table"), ValueRules::of(&Variant::default().rules));
        DistanceFile::write(&path, rules, sector, Census::default(), &states).unwrap();
        for home in [Home::Memory, Home::Disk] {
            let table = DistanceFile::open(&path, &Variant::default().rules, layout.clone(), home);
            let (table, cache) = (table.unwrap(), BlockCache::new());
            for (place, distance) in distances().enumerate() {
                let last = cache.last_step_at(&table, place).unwrap();
                assert_eq!(table.steps().value(last, 0).distance(), Some(distance));
                if home == Home::Memory {
                    assert_eq!(table.value_at(place).distance(), Some(distance));
                }
            }
            // Only a table that stays on the disk needs its file again.
            let bytes = std::fs::read(&path).unwrap();
            std::fs::write(&path, &bytes[..100]).unwrap();
            let error = BlockCache::new().last_step_at(&table, 0).err().map(|it| it.to_string());
            assert_eq!(
                error.is_some_and(|text| text.contains("table was changed")),
                home == Home::Disk
            );
            std::fs::write(&path, bytes).unwrap();
        }
    }
}
