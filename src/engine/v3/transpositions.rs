//! v3's transposition table.

use fearless_simd::Simd;

use crate::base::cpu::prefetch;
use crate::game::{PointSet, Position};

/// Scores beyond this are wins, which are stored as distances from the position itself.
pub const WON: i32 = 30_000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Bound {
    #[default]
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Transposition {
    check: u32,
    score: i32,
    /// The points that the best turn changes, or none.
    pub best: PointSet,
    pub depth: i8,
    pub bound: Bound,
    /// The search that stored it.
    age: u8,
}

pub struct TranspositionTable {
    entries: Box<[Transposition]>,
    age: u8,
}

impl TranspositionTable {
    /// With room for about this many positions, and at most 8 MiB.
    pub fn for_nodes(nodes: u64) -> Self {
        let size = nodes.clamp(1 << 10, 1 << 19).next_power_of_two();
        Self { entries: vec![Transposition::default(); size as usize].into(), age: 0 }
    }

    pub fn clear(&mut self) {
        self.entries.fill(Transposition::default());
        self.age = 0;
    }

    pub fn begin_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, position: Position) {
        prefetch(simd, &self.entries[self.locate(position).0]);
    }

    /// The entry and its score as seen from the root.
    #[inline(always)]
    pub fn get(&self, position: Position, ply: i32) -> Option<(Transposition, i32)> {
        let (index, check) = self.locate(position);
        let entry = self.entries[index];
        (entry.check == check).then(|| (entry, entry.score - ply * decisiveness(entry.score)))
    }

    #[inline(always)]
    pub fn put(
        &mut self,
        position: Position,
        ply: i32,
        depth: i32,
        score: i32,
        bound: Bound,
        best: PointSet,
    ) {
        let (index, check) = self.locate(position);
        let old = &mut self.entries[index];
        if old.check == check || old.age != self.age || i32::from(old.depth) <= depth + 2 {
            let best = if best.is_empty() && old.check == check { old.best } else { best };
            let score = score + ply * decisiveness(score);
            *old = Transposition { check, score, best, depth: depth as i8, bound, age: self.age };
        }
    }

    #[inline(always)]
    fn locate(&self, position: Position) -> (usize, u32) {
        let hash = position.scatter();
        let hash = (hash ^ hash >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        ((hash >> 40) as usize & (self.entries.len() - 1), (hash >> 8) as u32 | 1)
    }
}

/// 1 for a win, -1 for a loss, and otherwise 0.
#[inline(always)]
fn decisiveness(score: i32) -> i32 {
    i32::from(score > WON) - i32::from(score < -WON)
}
