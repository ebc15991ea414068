//! The true values of the first turns.

use std::cmp::Ordering;
use std::io::Read;

use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};

use crate::base::cpu::{Cpu, dispatch};
use crate::base::error::Result;
use crate::game::{Position, Rules};
use crate::solve::{Index, Layout, Sector, Tablebase};

/// A ninth would take four times the room.
pub const BOOK_TURNS: u32 = 8;
/// Five results in base 3.
const IN_A_BYTE: usize = 5;

pub struct OpeningBook {
    /// Each sector's, and the byte at which its results begin.
    layouts: Vec<(Layout, usize)>,
    results: Vec<u8>,
}

/// The sectors that the first turns can lead to. A mill takes three turns, and a further one another.
fn layouts(rules: &Rules) -> impl Iterator<Item = Layout> {
    let (index, pieces) = (Index::new(rules.board), rules.pieces);
    let occurs = move |sector: &Sector| {
        let placed = sector.hands.map(|hand| pieces - hand);
        let was_shot = |side: usize| placed[side] - sector.pieces[side];
        placed[0] + placed[1] <= BOOK_TURNS
            && (0..2).all(|side| was_shot(side) <= placed[1 - side].saturating_sub(1) / 2)
    };
    Sector::all(rules).into_iter().filter(occurs).map(move |sector| index.layout(sector))
}

impl OpeningBook {
    /// From the bytes that `pack` gave.
    pub fn unpack(rules: &Rules, packed: &[u8]) -> Self {
        let (mut results, mut start) = (Vec::new(), 0);
        ZlibDecoder::new(packed).read_to_end(&mut results).expect("a built-in book is whole");
        let place = |layout: Layout| {
            let bytes = layout.size().div_ceil(IN_A_BYTE);
            start += bytes;
            (layout, start - bytes)
        };
        Self { layouts: layouts(rules).map(place).collect(), results }
    }

    pub fn pack(tables: &Tablebase) -> Result<Vec<u8>> {
        let (mut results, mut packed) = (Vec::new(), Vec::new());
        for layout in layouts(&tables.variant.rules) {
            let digit = |position| {
                let value = tables.value_in_reach(position)?;
                Ok((value.result() as i8 + 1) as u8)
            };
            let digits = layout.positions().map(digit).collect::<Result<Vec<_>>>()?;
            results.extend(
                digits
                    .chunks(IN_A_BYTE)
                    .map(|five| five.iter().rev().fold(0, |byte, it| 3 * byte + it)),
            );
        }
        ZlibEncoder::new(&results[..], Compression::best())
            .read_to_end(&mut packed)
            .expect("memory takes it");
        Ok(packed)
    }

    /// For the side to move, if it is in the book.
    pub fn result(&self, cpu: Cpu, position: Position) -> Option<Ordering> {
        let (layout, start) = self.layouts.iter().find(|it| it.0.sector == Sector::of(position))?;
        let place = dispatch!(cpu, simd => layout.place(simd, position.occupied(), position.mover.pieces()));
        let digit =
            self.results[start + place / IN_A_BYTE] / 3_u8.pow((place % IN_A_BYTE) as u32) % 3;
        Some(digit.cmp(&1))
    }
}
