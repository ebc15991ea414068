//! What the blocks of all kinds of table share.

use super::table_file::Signature;

pub const BLOCK_WORDS: usize = 512;

/// A block in memory, which has the same size in every kind of table.
pub type Block = [[u64; 2]; BLOCK_WORDS];

/// What a compressed file holds for 64 positions in a row.
pub trait Word: Copy + Send + Sync {
    const EXTENSION: &str;
    const SIGNATURE: Signature;
    /// The format whose header says what its blocks mark.
    const DEFLATED_VERSION: Option<u32>;
    const IN_A_BLOCK: usize = size_of::<Block>() / size_of::<Self>();
    const BLOCK_POSITIONS: usize = 64 * Self::IN_A_BLOCK;

    /// The last block of a table may have fewer words.
    fn encode(words: &[Self]) -> Vec<u8>;

    /// `None` if the bytes are no block.
    fn decode(stored: &[u8], marked: Option<[usize; 2]>, block: &mut Block) -> Option<()>;
}
