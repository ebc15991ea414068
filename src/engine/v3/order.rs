//! The order in which v3 tries a node's turns.

use crate::game::{PointSet, Position, Rules};

/// Turns that rank above this shoot or stop a mill, and are never searched less deeply.
pub const FORCING: i32 = 1 << 20;
const SHOT: i32 = 1 << 22;
const KILLER: i32 = 1 << 19;
const LARGEST_MERIT: i32 = 1 << 14;

/// A node's turns, each as its rank and the points that it changes.
#[derive(Default)]
pub struct RankedTurns(Vec<(i32, PointSet)>);

/// What has refuted other lines.
pub struct Order {
    /// By side, and the lowest and highest point of a move.
    merit: Box<[[[i32; 32]; 32]; 2]>,
    killers: [PointSet; 256],
}

impl Order {
    pub fn new() -> Self {
        Self { merit: Box::new([[[0; 32]; 32]; 2]), killers: [PointSet::EMPTY; 256] }
    }

    #[inline(always)]
    pub fn rank(&self, rules: &Rules, position: Position, ply: i32, turns: &mut RankedTurns) {
        let (board, enemy, empty) =
            (&rules.board, position.opponent.pieces(), rules.empty(position));
        let threats = rules.mill_targets(position.swapped());
        let merit = &self.merit[position.side_to_move() as usize];
        let killer = self.killers[ply as usize % 256];
        for (rank, points) in &mut turns.0 {
            let (victim, moved) = (*points & enemy, points.without(enemy));
            *rank = merit[moved.first().index() as usize % 32][moved.last().index() as usize];
            *rank += if *points == killer { KILLER } else { 0 };
            *rank += if moved.intersects(threats) { FORCING + LARGEST_MERIT } else { 0 };
            if !victim.is_empty() {
                // Best is a victim that was about to make a mill, then one that can move.
                let left = (board.mill_points(enemy ^ victim) & empty.without(moved)).len() as i32;
                *rank += SHOT - 40_000 * left
                    + 2000 * (board.neighbours_of(victim.first()) & empty).len() as i32;
            }
        }
    }

    /// Rewards the quiet turn that refuted a line, or blames one that was tried in vain.
    #[inline(always)]
    pub fn learn(
        &mut self,
        position: Position,
        ply: i32,
        depth: i32,
        moved: PointSet,
        refuted: bool,
    ) {
        let merit = &mut self.merit[position.side_to_move() as usize];
        let merit = &mut merit[moved.first().index() as usize % 32][moved.last().index() as usize];
        let change = (16 * depth * depth).min(2000);
        *merit += if refuted { change } else { -change } - *merit * change / LARGEST_MERIT;
        if refuted {
            self.killers[ply as usize % 256] = moved;
        }
    }
}

impl RankedTurns {
    /// With no ranks yet.
    #[inline(always)]
    pub fn list(&mut self, rules: &Rules, position: Position, only_shots: bool) {
        self.0.clear();
        rules.each_turn(position, only_shots, &mut |points| self.0.push((0, points)));
    }

    #[inline(always)]
    pub fn points(&self) -> impl Iterator<Item = PointSet> {
        self.0.iter().map(|&(_, points)| points)
    }

    #[inline(always)]
    pub fn each(&mut self) -> &mut [(i32, PointSet)] {
        &mut self.0
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<(i32, PointSet)> {
        let (mut best, mut highest) = (0, i32::MIN);
        for (index, &(rank, _)) in self.0.iter().enumerate() {
            if rank >= highest {
                (best, highest) = (index, rank);
            }
        }
        let last = self.0.pop()?;
        Some(self.0.get_mut(best).map_or(last, |best| std::mem::replace(best, last)))
    }
}
