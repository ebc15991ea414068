//! What the search passes down the tree.

use crate::engine::common::player::Window;
use crate::game::{PointSet, Position};

/// Beyond every score.
pub const INFINITY: i32 = 1 << 21;

pub const FULL_WINDOW: Window = Window { alpha: -INFINITY, beta: INFINITY };

/// A score, and the points changed by the turn that earned it, or none if no turn stood out.
#[derive(Clone, Copy)]
pub struct Best {
    pub score: i32,
    pub turn: PointSet,
}

impl Best {
    #[inline(always)]
    pub fn without_turn(score: i32) -> Self {
        Self { score, turn: PointSet::EMPTY }
    }
}

/// A position in the tree.
#[derive(Clone, Copy)]
pub struct Node {
    pub position: Position,
    pub ply: u32,
    /// The turns that are left to search, or at a leaf the extra shots.
    pub depth: u32,
}
