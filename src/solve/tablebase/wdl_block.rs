//! 32,768 positions of a table without distances, and the bytes that they are stored as.
//!
//! A block marks the positions that have each of two results, with a bit for each, and all others
//! have the third result. In format 2 its first byte names that third: 0 for a win, 1 for a draw and
//! 2 for a loss. The marks of the other two follow in that order, each [thinned](thin).
//!
//! In format 1 the file's header names the two results, and their marks are compressed together as
//! raw DEFLATE. A block with no marks is left empty.

use std::cell::RefCell;
use std::cmp::Ordering;

use flate2::{Decompress, FlushDecompress, Status};

pub const WORDS: usize = 512;
pub const BLOCK_POSITIONS: usize = 64 * WORDS;

/// Of 64 positions in a row, those that the side to move wins, and those that it does not lose.
pub type ResultBits = [u64; 2];
pub type Block = [ResultBits; WORDS];

type Marks = [[u8; 8]; WORDS];

pub fn result_in(block: &Block, place: usize) -> Ordering {
    let [won, held] = block[place / 64 % WORDS].map(|word| word >> (place % 64) & 1);
    (won + held).cmp(&1)
}

/// The last block of a table may have fewer words.
pub fn encode(words: &[ResultBits]) -> Vec<u8> {
    let mut marks: [Marks; 3] = [[[0; 8]; WORDS]; 3];
    for (index, &[won, held]) in words[..words.len().min(WORDS)].iter().enumerate() {
        marks[0][index] = won.to_le_bytes();
        marks[1][index] = (held & !won).to_le_bytes();
        marks[2][index] = (!held).to_le_bytes();
    }
    let sizes = marks.each_ref().map(|marks| {
        usize::from(marks.as_flattened().iter().map(|&byte| u16::from(byte != 0)).sum::<u16>())
    });
    let unmarked = (0..3).max_by_key(|&result| sizes[result]).expect("there are three");
    let marked = all_but(unmarked);
    let mut stored = Vec::with_capacity(17 + 2 * (sizes[marked[0]] + sizes[marked[1]]));
    stored.push(unmarked as u8);
    marked.into_iter().for_each(|result| thin(marks[result].as_flattened(), &mut stored));
    stored.shrink_to_fit();
    stored
}

/// `None` if the bytes are no block.
pub fn decode(mut stored: &[u8], block: &mut Block) -> Option<()> {
    let unmarked = stored.split_off_first().filter(|&&result| result < 3)?;
    let mut marks = [[[0; 8]; WORDS]; 2];
    marks.iter_mut().try_for_each(|marks| restore(&mut stored, marks.as_flattened_mut()))?;
    stored.is_empty().then(|| read_marks(&marks, all_but(usize::from(*unmarked)), block))
}

/// The same for format 1.
pub fn inflate(stored: &[u8], marked: [usize; 2], block: &mut Block) -> Option<()> {
    thread_local!(static INFLATER: RefCell<Decompress> = Decompress::new(false).into());
    let mut marks = [[[0; 8]; WORDS]; 2];
    let bytes = marks.as_flattened_mut().as_flattened_mut();
    let is_whole = stored.is_empty()
        || INFLATER.with_borrow_mut(|inflater| {
            inflater.reset(false);
            let status = inflater.decompress(stored, bytes, FlushDecompress::Finish);
            matches!(status, Ok(Status::StreamEnd)) && inflater.total_out() == bytes.len() as u64
        });
    is_whole.then(|| read_marks(&marks, marked, block))
}

fn all_but(result: usize) -> [usize; 2] {
    [[1, 2], [0, 2], [0, 1]][result]
}

fn read_marks([first, second]: &[Marks; 2], marked: [usize; 2], block: &mut Block) {
    for (bits, (first, second)) in block.iter_mut().zip(first.iter().zip(second)) {
        let (first, second) = (u64::from_le_bytes(*first), u64::from_le_bytes(*second));
        let with = |result: usize| match result {
            _ if result == marked[0] => first,
            _ if result == marked[1] => second,
            _ => !(first | second),
        };
        *bits = [with(0), !with(2)];
    }
}

/// Stores eight bytes as they are. Of more, it stores a bit for each that is not zero, thinned in
/// turn, and then those bytes. On marks this comes close to DEFLATE, at a tenth of the time.
fn thin(bytes: &[u8], stored: &mut Vec<u8>) {
    if bytes.len() == 8 {
        return stored.extend(bytes);
    }
    let mut kept = [0; WORDS];
    let kept = &mut kept[..bytes.len() / 8];
    for (kept, word) in kept.iter_mut().zip(bytes.as_chunks().0) {
        *kept = bytes_in_use(u64::from_le_bytes(*word));
    }
    thin(kept, stored);
    for (bytes, kept) in bytes.as_chunks::<64>().0.iter().zip(kept.as_chunks().0) {
        let mut kept = u64::from_le_bytes(*kept);
        stored.extend((0..kept.count_ones()).map(|_| bytes[take_lowest(&mut kept)]));
    }
}

/// Undoes [`thin`], into bytes that are zero.
fn restore(stored: &mut &[u8], bytes: &mut [u8]) -> Option<()> {
    if bytes.len() == 8 {
        return stored.split_off(..8).map(|whole| bytes.copy_from_slice(whole));
    }
    let mut kept = [0; WORDS];
    let kept = &mut kept[..bytes.len() / 8];
    restore(stored, kept)?;
    for (bytes, kept) in bytes.as_chunks_mut::<64>().0.iter_mut().zip(kept.as_chunks().0) {
        let mut kept = u64::from_le_bytes(*kept);
        for &byte in stored.split_off(..kept.count_ones() as usize)? {
            bytes[take_lowest(&mut kept)] = byte;
        }
    }
    Some(())
}

/// A bit for each byte that is not zero.
#[inline(always)]
fn bytes_in_use(word: u64) -> u8 {
    const LOW: u64 = u64::MAX / 255 * 0x7f;
    let top_bits = (((word & LOW) + LOW) | word) & !LOW;
    // The product gathers them in its highest byte.
    (top_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}

#[inline(always)]
fn take_lowest(bits: &mut u64) -> usize {
    let lowest = bits.trailing_zeros() as usize % 64;
    *bits &= bits.wrapping_sub(1);
    lowest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::dice::Dice;

    #[test]
    fn blocks_of_every_density_come_back_and_cut_ones_do_not() {
        let mut dice = Dice::new(1);
        for rarity in [1, 2, 10, 100, 5000, u32::MAX].into_iter().cycle().take(60) {
            let (usual, mut block) = (dice.below(3), [[0; 2]; WORDS]);
            for place in 0..BLOCK_POSITIONS {
                let result = if dice.below(rarity) == 0 { dice.below(3) } else { usual };
                block[place / 64][0] |= u64::from(result == 0) << (place % 64);
                block[place / 64][1] |= u64::from(result < 2) << (place % 64);
            }
            let (stored, mut read) = (encode(&block), [[7; 2]; WORDS]);
            assert_eq!(decode(&stored, &mut read).map(|()| read), Some(block));
            assert_eq!(decode(&stored[..stored.len() - 1], &mut read), None);
            assert_eq!(decode(&[&stored[..], &[0]].concat(), &mut read), None);
        }
    }
}
