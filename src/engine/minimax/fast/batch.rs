//! Turns that differ in only one point or edge, and are evaluated together in the lanes of a vector.

use fearless_simd::prelude::*;

use super::gains::Lanes;
use crate::game::PointSet;
use crate::game::squares::edge_ends;

/// Up to 24 turns. The evaluation after each, for the side that plays it, is `base` and its gain.
pub struct TurnBatch<S: Simd> {
    pub lane_turns: LaneTurns,
    pub base: i32,
    pub gains: Lanes<S>,
    /// The lanes that hold a turn.
    pub turns: u32,
    /// Those after which the opponent surely cannot shoot.
    pub safe: u32,
    /// Those that may end the game, or whose gain is not exact.
    pub doubtful: u32,
}

/// Which points the turn in each lane of a batch changes.
#[derive(Clone, Copy)]
pub struct LaneTurns {
    pub common: PointSet,
    pub kind: Lane,
}

/// What the lanes of a batch stand for. The number is where they start in [`CHANGES`].
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Lane {
    Target = 0,
    SquareEdge = 24,
    SpokeEdge = 48,
    Victim = 64,
    /// A mill that has nothing to shoot is a batch of one turn.
    Nothing = 96,
}

static CHANGES: [u32; 128] = {
    let (mut changes, mut lane) = ([0; 128], 0);
    while lane < 24 {
        changes[Lane::Target as usize + lane] = 1 << lane;
        changes[Lane::SquareEdge as usize + lane] = edge_ends(lane as u32).bits();
        changes[Lane::SpokeEdge as usize + lane % 16] = edge_ends(24 + lane as u32 % 16).bits();
        changes[Lane::Victim as usize + lane] = 1 << lane;
        lane += 1;
    }
    changes
};

impl Lane {
    /// The lanes of this kind among a set of edges.
    #[inline(always)]
    pub fn of_edges(self, edges: u64) -> u32 {
        (edges >> (self as u32 - Self::SquareEdge as u32)) as u32 & PointSet::SQUARES.bits()
    }
}

impl LaneTurns {
    /// The points that the first of some lanes changes.
    #[inline(always)]
    pub fn first_of(self, lanes: u32) -> PointSet {
        let index = self.kind as usize + lanes.trailing_zeros() as usize;
        self.common | PointSet::from_bits(CHANGES[index % 128])
    }

    /// The points that a vector's worth of lanes change.
    #[inline(always)]
    pub fn starting_at<S: Simd, V: SimdInt<S, Element = u32>>(self, simd: S, lane: usize) -> V {
        V::from_slice(simd, &CHANGES[self.kind as usize + lane..][..V::LEN]) | self.common.bits()
    }
}
