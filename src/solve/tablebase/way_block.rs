//! 8,192 positions of a table of ways, and the bytes that they are stored as.
//!
//! A lost position has its `to_shot` less 2, which is what most have, and any other has 0. That of a
//! win follows from the losses that it leads to. So does a `to_shot` below 2, as no turn is quiet then.
//!
//! A block has the lowest bit of every position's number, then the next, and so on for eight bits.
//! Each half of that is [thinned](thin).

use super::block::{BLOCK_WORDS, Block, Word};
use super::table_file::Signature;
use super::thinning::{THINNED_BYTES, restore, thin};

pub const WAY_BITS: usize = 8;
/// The `to_shot` that is stored as 0.
pub const SHORTEST_STORED: u16 = 2;
const WORDS: usize = 2 * BLOCK_WORDS / WAY_BITS;

/// Of 64 positions in a row, each bit of their numbers.
pub type WayBits = [u64; WAY_BITS];

impl Word for WayBits {
    const EXTENSION: &str = "way";
    const SIGNATURE: Signature = Signature { kind: "millstat way", version: 1 };
    const DEFLATED_VERSION: Option<u32> = None;

    fn encode(words: &[Self]) -> Vec<u8> {
        let (mut planes, mut stored) = ([[[0; 8]; WORDS]; WAY_BITS], Vec::new());
        for (index, word) in words.iter().enumerate() {
            planes.iter_mut().zip(word).for_each(|(plane, bits)| plane[index] = bits.to_le_bytes());
        }
        let bytes = planes.as_flattened().as_flattened();
        bytes.chunks(THINNED_BYTES).for_each(|half| thin(half, &mut stored));
        stored.shrink_to_fit();
        stored
    }

    fn decode(mut stored: &[u8], _: Option<[usize; 2]>, block: &mut Block) -> Option<()> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(block);
        bytes.fill(0);
        bytes.chunks_mut(THINNED_BYTES).try_for_each(|half| restore(&mut stored, half))?;
        stored.is_empty().then_some(())
    }
}

/// The `to_shot` of a lost position that has a quiet turn.
pub fn to_shot_in(block: &Block, place: usize) -> u16 {
    let planes = bytemuck::cast_slice::<_, u8>(block).chunks(8 * WORDS).rev();
    let bits = planes.map(|plane| u16::from(plane[place / 8 % plane.len()] >> (place % 8) & 1));
    SHORTEST_STORED + bits.fold(0, |number, bit| number << 1 | bit)
}
