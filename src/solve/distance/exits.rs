//! The first pass over a sector: the endings, and the turns that lead to solved sectors.

use fearless_simd::Simd;

use crate::game::{PointSet, Position, Rules, Visitor};
use crate::solve::index::sector::Exit;
use crate::solve::tablebase::distance_file::DistanceFile;
use crate::solve::value::true_value::TrueValue;

/// The tables of a sector's exits, in the order of [`Exit`].
pub type Exits = [Option<DistanceFile>; 3];

/// The best of the turns that leave a position's sector, and the number of those that do not.
/// With no such exit it is [`TrueValue::LOST`], and an ending has its own value and no turns.
#[inline(always)]
pub fn best_exit<S: Simd>(
    simd: S,
    rules: &Rules,
    exits: &Exits,
    position: Position,
) -> (TrueValue, u32) {
    if let Some(outcome) = rules.ending(position) {
        return (if outcome.winner.is_some() { TrueValue::LOST } else { TrueValue::DRAW }, 0);
    }
    let (worst_left, quiet_turns) = (TrueValue::ABOVE_ALL, 0);
    let mut turns = ExitFinder { simd, exits, position, worst_left, quiet_turns };
    rules.each_turn(position, false, &mut turns);
    match turns.worst_left {
        TrueValue::ABOVE_ALL => (TrueValue::LOST, turns.quiet_turns),
        worst => (worst.a_turn_earlier(), turns.quiet_turns),
    }
}

struct ExitFinder<'a, S> {
    simd: S,
    exits: &'a Exits,
    position: Position,
    /// The worst value that an exit leaves the opponent with.
    worst_left: TrueValue,
    quiet_turns: u32,
}

impl<S: Simd> Visitor for ExitFinder<'_, S> {
    #[inline(always)]
    fn one(&mut self, points: PointSet) {
        let from = points & self.position.mover.pieces();
        self.each_with(from, points ^ from);
    }

    #[inline(always)]
    fn each_with(&mut self, common: PointSet, set: PointSet) {
        let (occupied, opponents) = (self.position.occupied(), self.position.opponent.pieces());
        let exit = match (common.intersects(occupied), set.intersects(opponents)) {
            (true, false) => return self.quiet_turns += set.len(),
            (true, true) => Exit::MoveAndShot,
            (false, true) => Exit::PlacementAndShot,
            (false, false) if set.is_empty() => return,
            (false, false) => Exit::Placement,
        };
        let Some(table) = &self.exits[exit as usize] else {
            return self.worst_left = TrueValue::LOST;
        };
        for point in set.singles() {
            let value = table.value(self.simd, occupied ^ common ^ point, opponents.without(point));
            self.worst_left = self.worst_left.min(value);
        }
    }

    #[inline(always)]
    fn each_edge(&mut self, edges: u64) {
        self.quiet_turns += edges.count_ones();
    }
}
