//! One sector's file.
//!
//! ```text
//! millstat table 1 CHECKSUM     the format's version, and the XXH3 of all after this line, in hex
//! {"rules": …}                  the `DistanceHeader`, on one line
//! a byte for each position      0 for a draw, 255 for a far end, else the distance + 1
//! six bytes for each far end    its place and its distance, little-endian, in the order of places
//! ```

use std::ops::Range;
use std::path::Path;

use fearless_simd::Simd;
use memmap2::Mmap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::census::Census;
use super::sector_files::SectorFile;
use super::signature::{Signature, Signed, damaged, split_line};
use crate::base::error::Result;
use crate::game::{PointSet, Rules};
use crate::solve::index::layout::Layout;
use crate::solve::value::rules::ValueRules;
use crate::solve::value::state::State;
use crate::solve::value::true_value::TrueValue;

pub const FORMAT_VERSION: u32 = 1;
const SIGNATURE: Signature = Signature { kind: "millstat table", version: FORMAT_VERSION };
const FAR: u8 = 255;

#[derive(Serialize, Deserialize)]
struct DistanceHeader {
    /// The rules that the values depend on.
    rules: String,
    sector: String,
    census: Census,
}

pub struct DistanceFile {
    pub layout: Layout,
    pub census: Census,
    file: Mmap,
    codes: Range<usize>,
}

impl SectorFile for DistanceFile {
    const EXTENSION: &str = "table";

    /// Maps a file into memory, and checks all of it.
    fn open(path: &Path, rules: &Rules, layout: Layout) -> Result<Self> {
        let rules = ValueRules::of(rules);
        let Signed { file, checksum, start, .. } = SIGNATURE.open(path)?;
        let (damaged, rest) = (|why: &str| damaged(path, why), &file[start..]);
        if checksum != xxh3_64(rest) {
            return Err(damaged("its checksum is wrong"));
        }
        let (header, body) = split_line(rest).unwrap_or_default();
        let header: DistanceHeader =
            serde_json::from_str(header).map_err(|_| damaged("it has no header"))?;
        let is_it = header.rules == rules.to_string() && header.sector == layout.sector.to_string();
        if !is_it || body.len() < layout.size() {
            return Err(damaged(&format!("it holds {} for {}", header.sector, header.rules)));
        }
        let start = file.len() - body.len();
        Ok(Self { codes: start..start + layout.size(), layout, census: header.census, file })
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
        let (sector, census) = (layout.sector.to_string(), Census::take(layout, states));
        let header =
            serde_json::to_string(&DistanceHeader { rules: rules.to_string(), sector, census });
        let header = header.expect("a header is plain data") + "\n";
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

        let (parts, mut checksum) = ([header.as_bytes(), &codes, &far_ends], Xxh3::new());
        parts.iter().for_each(|part| checksum.update(part));
        let unfinished = path.with_file_name("unfinished.part");
        SIGNATURE.write(path, &unfinished, checksum.digest(), parts).map(|()| census)
    }

    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, occupied: PointSet, movers: PointSet) -> TrueValue {
        self.value_at(self.layout.place(simd, occupied, movers))
    }

    #[inline(always)]
    pub fn value_at(&self, place: usize) -> TrueValue {
        const VALUES: [TrueValue; 256] = {
            let (mut values, mut code) = ([TrueValue::DRAW; 256], 1);
            while code < 256 {
                values[code] = TrueValue::decided_in(code as u16 - 1);
                code += 1;
            }
            values
        };
        match self.file[self.codes.start + place] {
            FAR => self.far_end(place),
            code => VALUES[usize::from(code)],
        }
    }

    #[cold]
    fn far_end(&self, place: usize) -> TrueValue {
        let (far_ends, _) = self.file[self.codes.end..].as_chunks::<6>();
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
        let table = DistanceFile::open(&path, &Variant::default().rules, layout.clone()).unwrap();
        for (place, distance) in distances().enumerate() {
            assert_eq!(table.value_at(place).distance(), Some(distance));
        }
    }
}
