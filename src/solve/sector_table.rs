//! One sector's file.
//!
//! ```text
//! millstat table 1 CHECKSUM     the format's version, and the XXH3 of all after this line, in hex
//! {"rules": …}                  the `TableHeader`, on one line
//! a byte for each position      0 for a draw, 255 for a far end, else the distance + 1
//! six bytes for each far end    its place and its distance, little-endian, in the order of places
//! ```

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::path::Path;

use fearless_simd::Simd;
use memmap2::Mmap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::census::Census;
use super::index::Layout;
use super::state::State;
use super::value::TrueValue;
use super::value_rules::ValueRules;
use crate::error::{OnPath, Result, bad_input};
use crate::game::PointSet;

pub const FORMAT_VERSION: u32 = 1;
const SIGNATURE: &str = "millstat table";
const FAR: u8 = 255;

#[derive(Serialize, Deserialize)]
struct TableHeader {
    /// The rules that the values depend on.
    rules: String,
    sector: String,
    census: Census,
}

pub struct SectorTable {
    pub layout: Layout,
    pub census: Census,
    file: Mmap,
    codes: Range<usize>,
}

impl SectorTable {
    /// The file appears whole or not at all.
    pub fn write(
        path: &Path,
        rules: ValueRules,
        layout: &Layout,
        states: &[State],
    ) -> Result<Census> {
        let (sector, census) = (layout.sector.to_string(), Census::take(layout, states));
        let header =
            serde_json::to_string(&TableHeader { rules: rules.to_string(), sector, census });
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
        // It has a fixed name, so that what a kill leaves behind is replaced on resuming.
        let unfinished = path.with_file_name("unfinished.part");
        let write = || {
            let mut file = File::create(&unfinished)?;
            writeln!(file, "{SIGNATURE} {FORMAT_VERSION} {:016x}", checksum.digest())?;
            parts.iter().try_for_each(|part| file.write_all(part))?;
            file.sync_data()?;
            std::fs::rename(&unfinished, path)
        };
        write().on(path).map(|()| census)
    }

    /// Maps a file into memory, and checks all of it.
    pub fn open(path: &Path, rules: ValueRules, layout: Layout) -> Result<Self> {
        let name = path.display();
        let damaged = |why: &str| bad_input!("{name} is damaged: {why}. Delete it and solve again");
        let file = map(path).map_err(|cause| bad_input!("cannot read {name}: {cause}"))?;
        let (first, rest) = split_line(&file).ok_or_else(|| damaged("it is not a table"))?;
        let words = first.strip_prefix(SIGNATURE).and_then(|rest| rest.trim().split_once(' '));
        let (version, checksum) = words.ok_or_else(|| damaged("it is not a table"))?;
        if let Some(newer) = version.parse::<u32>().ok().filter(|version| *version > FORMAT_VERSION)
        {
            return Err(bad_input!("{name} has format {newer}, which needs a newer millstat"));
        }
        if version != FORMAT_VERSION.to_string() || checksum != format!("{:016x}", xxh3_64(rest)) {
            return Err(damaged("its checksum is wrong"));
        }
        let (header, body) = split_line(rest).unwrap_or_default();
        let header: TableHeader =
            serde_json::from_str(header).map_err(|_| damaged("it has no header"))?;
        let is_it = header.rules == rules.to_string() && header.sector == layout.sector.to_string();
        if !is_it || body.len() < layout.size() {
            return Err(damaged(&format!("it holds {} for {}", header.sector, header.rules)));
        }
        let start = file.len() - body.len();
        Ok(Self { codes: start..start + layout.size(), layout, census: header.census, file })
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

fn split_line(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let end = bytes.iter().take(1000).position(|&byte| byte == b'\n')?;
    Some((str::from_utf8(&bytes[..end]).ok()?, &bytes[end + 1..]))
}

/// Tables outgrow the memory, and mapped ones cost only the pages that are in use.
#[allow(unsafe_code)]
fn map(path: &Path) -> std::io::Result<Mmap> {
    // SAFETY: the file must not change while it is mapped, and a table is only ever replaced whole.
    unsafe { Mmap::map(&File::open(path)?) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Variant;
    use crate::solve::Sector;
    use crate::solve::index::Index;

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
        SectorTable::write(&path, rules, &layout, &states).unwrap();
        let table = SectorTable::open(&path, rules, layout.clone()).unwrap();
        for (place, distance) in distances().enumerate() {
            assert_eq!(table.value_at(place).distance(), Some(distance));
        }
    }
}
