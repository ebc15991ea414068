//! Bounds on the scores of positions that a search has met before.

use super::node::{Best, INFINITY, Node};
use crate::engine::common::player::Window;
use crate::game::{PointSet, Position, Side};

pub struct Transpositions {
    /// For the nodes at depth 1, and for the others. The former are many and cheap, and would
    /// otherwise push the latter out.
    tables: [Box<[KnownBounds]>; 2],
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
    /// The points that the best turn changes, or none.
    pub turn: PointSet,
}

impl KnownBounds {
    #[inline(always)]
    fn unknown(Node { position, depth, ply }: Node, turn: PointSet) -> Self {
        let (depth, ply) = (depth as u16, ply as u16);
        Self { position, depth, ply, lower: -INFINITY, upper: INFINITY, turn }
    }

    /// What a search within this window would give, if the bounds tell.
    #[inline(always)]
    pub fn settles(&self, window: Window) -> Option<Best> {
        let Self { lower, upper, turn, .. } = *self;
        if lower >= window.beta || lower == upper {
            return Some(Best { score: lower, turn });
        }
        (upper <= window.alpha).then_some(Best { score: upper, turn })
    }

    /// With what a search within this window has found.
    #[inline(always)]
    pub fn narrowed(self, Best { score, turn }: Best, window: Window) -> Self {
        let lower = if score > window.alpha { score } else { self.lower };
        let upper = if score < window.beta { score } else { self.upper };
        Self { lower, upper, turn, ..self }
    }
}

impl Transpositions {
    /// Kept small for a shallow search, where a miss in the cache costs more than a hit saves.
    pub fn for_depth(depth: u32) -> Self {
        let index_bits = [12, 18].map(|most| most.min(2 * depth + 2));
        let nothing = KnownBounds::unknown(
            Node {
                position: Position::new([PointSet::EMPTY; 2], [0; 2], Side::First),
                depth: 0,
                ply: 0,
            },
            PointSet::EMPTY,
        );
        Self { tables: index_bits.map(|bits| vec![nothing; 1 << bits].into()) }
    }

    #[inline(always)]
    pub fn get(&self, node: Node) -> KnownBounds {
        let table = &self.tables[usize::from(node.depth > 1)];
        let entry = &table[index(node.position, table.len())];
        let is_same = entry.position == node.position;
        if is_same && (entry.depth, entry.ply) == (node.depth as u16, node.ply as u16) {
            return *entry;
        }
        KnownBounds::unknown(node, if is_same { entry.turn } else { PointSet::EMPTY })
    }

    #[inline(always)]
    pub fn put(&mut self, entry: KnownBounds) {
        let table = &mut self.tables[usize::from(entry.depth > 1)];
        table[index(entry.position, table.len())] = entry;
    }
}

#[inline(always)]
fn index(position: Position, entries: usize) -> usize {
    ((u128::from(position.scatter()) * entries as u128) >> 64) as usize
}
