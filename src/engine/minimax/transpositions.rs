//! Bounds on the scores of positions that a search has met before.

use crate::game::{Position, Side, Turn};

/// Beyond every score.
pub const INFINITY: i32 = 1 << 21;

pub struct Transpositions {
    entries: Box<[Entry]>,
    index_bits: u32,
}

/// What is known of one node. A deeper result would change a fixed-depth score, so the bounds
/// serve only the same depth and ply; the turn is a good guess for any.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Entry {
    pub position: Position,
    pub depth: u16,
    pub ply: u16,
    pub lower: i32,
    pub upper: i32,
    pub turn: Turn,
}

impl Entry {
    #[inline(always)]
    fn unknown(position: Position, depth: u32, ply: u32, turn: Turn) -> Self {
        let (depth, ply) = (depth as u16, ply as u16);
        Self { position, depth, ply, lower: -INFINITY, upper: INFINITY, turn }
    }
}

impl Transpositions {
    /// A table no larger than a search of this depth can use, and at most 4 MiB.
    pub fn for_depth(depth: u32) -> Self {
        let index_bits = (2 * depth + 2).min(17);
        let nothing = Entry::unknown(Position::new([0; 2], [0; 2], Side::First), 0, 0, Turn::NULL);
        Self { entries: vec![nothing; 1 << index_bits].into(), index_bits }
    }

    #[inline(always)]
    pub fn get(&self, position: Position, depth: u32, ply: u32) -> Entry {
        let entry = self.entries[self.index(position)];
        match entry.position == position {
            true if (entry.depth, entry.ply) == (depth as u16, ply as u16) => entry,
            true => Entry::unknown(position, depth, ply, entry.turn),
            false => Entry::unknown(position, depth, ply, Turn::NULL),
        }
    }

    #[inline(always)]
    pub fn put(&mut self, entry: Entry) {
        self.entries[self.index(entry.position)] = entry;
    }

    #[inline(always)]
    fn index(&self, position: Position) -> usize {
        (position.scatter() >> (64 - self.index_bits)) as usize
    }
}
