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

use super::block::{BLOCK_WORDS, Block, Word};
use super::table_file::Signature;
use super::thinning::{byte_at, restore, thin};

const WORDS: usize = BLOCK_WORDS;

/// Of 64 positions in a row, those that the side to move wins, and those that it does not lose.
pub type ResultBits = [u64; 2];

type Marks = [[u8; 8]; WORDS];

impl Word for ResultBits {
    const EXTENSION: &str = "wdl";
    const SIGNATURE: Signature = Signature { kind: "millstat wdl", version: 2 };
    const DEFLATED_VERSION: Option<u32> = Some(1);

    fn encode(words: &[Self]) -> Vec<u8> {
        encode(words)
    }

    fn decode(stored: &[u8], marked: Option<[usize; 2]>, block: &mut Block) -> Option<()> {
        match marked {
            Some(marked) => inflate(stored, marked, block),
            None => decode(stored, block),
        }
    }
}

pub fn result_in(block: &Block, place: usize) -> Ordering {
    let [won, held] = block[place / 64 % WORDS].map(|word| word >> (place % 64) & 1);
    (won + held).cmp(&1)
}

/// The same from the bytes of format 2. `None` if they are no block.
pub fn result_in_stored(mut stored: &[u8], place: usize) -> Option<Ordering> {
    let unmarked = usize::from(*stored.split_off_first().filter(|&&result| result < 3)?);
    let mut result = unmarked;
    for marked in all_but(unmarked) {
        if byte_at(&mut stored, place / 8 % (8 * WORDS))? >> (place % 8) & 1 == 1 {
            result = marked;
        }
    }
    stored.is_empty().then(|| 1.cmp(&result))
}

fn encode(words: &[ResultBits]) -> Vec<u8> {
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

fn decode(mut stored: &[u8], block: &mut Block) -> Option<()> {
    let unmarked = stored.split_off_first().filter(|&&result| result < 3)?;
    let mut marks = [[[0; 8]; WORDS]; 2];
    marks.iter_mut().try_for_each(|marks| restore(&mut stored, marks.as_flattened_mut()))?;
    stored.is_empty().then(|| read_marks(&marks, all_but(usize::from(*unmarked)), block))
}

/// The same for format 1.
fn inflate(stored: &[u8], marked: [usize; 2], block: &mut Block) -> Option<()> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::dice::Dice;

    #[test]
    fn blocks_of_every_density_come_back_and_cut_ones_do_not() {
        let mut dice = Dice::new(1);
        for rarity in [1, 2, 10, 100, 5000, u32::MAX].into_iter().cycle().take(60) {
            let (usual, mut block) = (dice.below(3), [[0; 2]; WORDS]);
            for place in 0..ResultBits::BLOCK_POSITIONS {
                let result = if dice.below(rarity) == 0 { dice.below(3) } else { usual };
                block[place / 64][0] |= u64::from(result == 0) << (place % 64);
                block[place / 64][1] |= u64::from(result < 2) << (place % 64);
            }
            let (stored, mut read) = (encode(&block), [[7; 2]; WORDS]);
            assert_eq!(decode(&stored, &mut read).map(|()| read), Some(block));
            for place in (0..ResultBits::BLOCK_POSITIONS).step_by(7) {
                assert_eq!(result_in_stored(&stored, place), Some(result_in(&block, place)));
            }
            assert_eq!(result_in_stored(&stored[..stored.len() - 1], 0), None);
            assert_eq!(decode(&stored[..stored.len() - 1], &mut read), None);
            assert_eq!(decode(&[&stored[..], &[0]].concat(), &mut read), None);
        }
    }
}
