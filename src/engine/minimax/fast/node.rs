//! What the search passes down the tree.

use std::ops::Neg;

use crate::game::{PointSet, Position};

/// Beyond every score.
pub const INFINITY: i32 = 1 << 21;

/// The scores that matter to a node: a result of `alpha` or less is only an upper bound, and one
/// of `beta` or more is only a lower bound.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Self = Self { alpha: -INFINITY, beta: INFINITY };

    #[inline(always)]
    pub fn above(self, score: i32) -> Self {
        Self { alpha: self.alpha.max(score), ..self }
    }
}

impl Neg for Window {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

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
