//! One sector's file.
//!
//! ```text
//! millstat table 1 CHECKSUM     the format's version, and the XXH3 of all after this line, in hex
//! {"rules": …}                  the `Header`, on one line
//! a byte for each position      0 for a draw, 255 for a far end, else the distance + 1
//! six bytes for each far end    its place and its distance, little-endian, in the order of places
//! ```

use std::io::{ErrorKind::UnexpectedEof, Read};
use std::path::Path;

use fearless_simd::Simd;
use memmap2::MmapMut;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use super::census::Census;
use super::sector_files::{Home, SectorFile};
use super::table_file::{
    BlockEntry, Header, Opened, Signature, StoredBlocks, WRONG_CHECKSUM, damaged, unreadable,
};
use super::wdl_block::Block;
use crate::base::cpu::zeroed_pages;
use crate::base::error::Result;
use crate::game::{PointSet, Rules};
use crate::solve::index::layout::Layout;
use crate::solve::value::rules::ValueRules;
use crate::solve::value::state::State;
use crate::solve::value::true_value::TrueValue;

pub const FORMAT_VERSION: u32 = 1;
const SIGNATURE: Signature = Signature { kind: "millstat table", version: FORMAT_VERSION };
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
    far_ends: Vec<u8>,
}

impl SectorFile for DistanceFile {
    const EXTENSION: &str = "table";

    /// Checks all of it. The file has no checksums for its blocks, so those are noted on the way.
    fn open(path: &Path, rules: &Rules, layout: Layout, home: Home) -> Result<Self> {
        let Opened { checksum, header, header_line, mut rest, mut blocks, .. } =
            SIGNATURE.open(path, ValueRules::of(rules), layout.sector)?;
        let mut whole = Xxh3::new();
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
        let mut far_ends = Vec::new();
        rest.read_to_end(&mut far_ends).map_err(|cause| unreadable(path, cause))?;
        whole.update(&far_ends);
        if whole.digest() != checksum {
            return Err(damaged(path, WRONG_CHECKSUM));
        }
        Ok(Self { layout, census: header.census, codes, blocks, far_ends })
    }

    fn checked_census(&self) -> Result<Census> {
        Ok(self.census)
    }
}

impl DistanceFile {
    /// The file appears whole or not at all.
    pub fn write(
        path: &Path,
        rules: ValueRules,
        layout: &Layout,
        states: &[State],
    ) -> Result<Census> {
        let census = Census::take(layout, states);
        let header = Header::line(rules, layout.sector, census);
        let code = |state: &State| state.distance().map_or(0, |d| (d + 1).min(FAR.into()) as u8);
        let mut codes = vec![0; states.len()];
        codes.par_chunks_mut(1 << 16).zip(states.par_chunks(1 << 16)).for_each(
            |(codes, states)| {
                codes.iter_mut().zip(states).for_each(|(slot, state)| *slot = code(state));
            },
        );
        let mut far_ends = Vec::new();
        for place in memchr::memchr_iter(FAR, &codes) {
            far_ends.extend((place as u32).to_le_bytes());
            far_ends.extend(states[place].distance().into_iter().flat_map(u16::to_le_bytes));
        }

        let parts = [&header[..], &codes, &far_ends];
        let mut checksum = Xxh3::new();
        parts.iter().for_each(|part| checksum.update(part));
        let unfinished = path.with_file_name("unfinished.part");
        SIGNATURE.write(path, &unfinished, checksum.digest(), parts).map(|()| census)
    }

    /// Of a table in memory.
    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, occupied: PointSet, movers: PointSet) -> TrueValue {
        self.value_at(self.layout.place(simd, occupied, movers))
    }

    /// Of a table in memory.
    #[inline(always)]
    pub fn value_at(&self, place: usize) -> TrueValue {
        self.decode(self.codes[place], place)
    }

    /// What the byte at a place stands for.
    #[inline(always)]
    pub fn decode(&self, code: u8, place: usize) -> TrueValue {
        const VALUES: [TrueValue; 256] = {
            let (mut values, mut code) = ([TrueValue::DRAW; 256], 1);
            while code < 256 {
                values[code] = TrueValue::decided_in(code as u16 - 1);
                code += 1;
            }
            values
        };
        match code {
            FAR => self.far_end(place),
            code => VALUES[usize::from(code)],
        }
    }

    #[cold]
    fn far_end(&self, place: usize) -> TrueValue {
        let (far_ends, _) = self.far_ends.as_chunks::<6>();
        let place_of = |&[a, b, c, d, ..]: &[u8; 6]| u32::from_le_bytes([a, b, c, d]) as usize;
        let [.., low, high] = far_ends[far_ends.partition_point(|end| place_of(end) < place)];
        TrueValue::decided_in(u16::from_le_bytes([low, high]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Variant;
    use crate::solve::Sector;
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
        DistanceFile::write(&path, rules, &layout, &states).unwrap();
        for home in [Home::Memory, Home::Disk] {
            let table = DistanceFile::open(&path, &Variant::default().rules, layout.clone(), home);
            let (table, cache) = (table.unwrap(), BlockCache::new());
            for (place, distance) in distances().enumerate() {
                assert_eq!(cache.distance_at(&table, place).unwrap().distance(), Some(distance));
                if home == Home::Memory {
                    assert_eq!(table.value_at(place).distance(), Some(distance));
                }
            }
            // Only a table that stays on the disk needs its file again.
            let bytes = std::fs::read(&path).unwrap();
            std::fs::write(&path, &bytes[..100]).unwrap();
            let error = BlockCache::new().distance_at(&table, 0).err().map(|it| it.to_string());
            assert_eq!(
                error.is_some_and(|text| text.contains("table was changed")),
                home == Home::Disk
            );
            std::fs::write(&path, bytes).unwrap();
        }
    }
}
