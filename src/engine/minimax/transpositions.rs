//! Bounds on the scores of positions that a search has met before.

use super::node::{INFINITY, Node};
use crate::game::{PointSet, Position, Side, Turn};

pub struct Transpositions {
    entries: Box<[KnownBounds]>,
    index_bits: u32,
}

/// What is known of one node. A deeper result would change a fixed-depth score, so the bounds
/// serve only the same depth and ply; the turn is a good guess for any.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct KnownBounds {
    pub position: Position,
    pub depth: u16,
    pub ply: u16,
    pub lower: i32,
    pub upper: i32,
    pub turn: Turn,
}

impl KnownBounds {
    #[inline(always)]
    fn unknown(Node { position, depth, ply }: Node, turn: Turn) -> Self {
        let (depth, ply) = (depth as u16, ply as u16);
        Self { position, depth, ply, lower: -INFINITY, upper: INFINITY, turn }
    }
}

impl Transpositions {
    /// Kept small for a shallow search, where a miss in the cache costs more than a hit saves.
    pub fn for_depth(depth: u32) -> Self {
        let index_bits = (2 * depth + 1).min(18);
        let nothing = KnownBounds::unknown(
            Node {
                position: Position::new([PointSet::EMPTY; 2], [0; 2], Side::First),
                depth: 0,
                ply: 0,
            },
            Turn::NULL,
        );
        Self { entries: vec![nothing; 1 << index_bits].into(), index_bits }
    }

    #[inline(always)]
    pub fn get(&self, node: Node) -> KnownBounds {
        let entry = &self.entries[self.index(node.position)];
        let is_same = entry.position == node.position;
        if is_same && (entry.depth, entry.ply) == (node.depth as u16, node.ply as u16) {
            return *entry;
        }
        KnownBounds::unknown(node, if is_same { entry.turn } else { Turn::NULL })
    }

    #[inline(always)]
    pub fn put(&mut self, entry: KnownBounds) {
        self.entries[self.index(entry.position)] = entry;
    }

    #[inline(always)]
    fn index(&self, position: Position) -> usize {
        (position.scatter() >> (64 - self.index_bits)) as usize
    }
}
