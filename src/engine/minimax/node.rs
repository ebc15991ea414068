//! What the search passes down the tree.

use std::ops::Neg;

use crate::game::{PointSet, Position, Rules};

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

impl Node {
    /// The node after the turn that changes these points, at the same depth.
    #[inline(always)]
    pub fn after(self, rules: &Rules, points: PointSet) -> Self {
        let mut position = self.position.after_changing(points);
        if rules.ban_return {
            position = after_with_ban(rules, self.position, points);
        }
        Self { position, ply: self.ply + 1, ..self }
    }
}

#[cold]
#[inline(never)]
fn after_with_ban(rules: &Rules, position: Position, points: PointSet) -> Position {
    rules.after(position, position.turn_changing(points))
}
