//! The first pass over a sector: the endings, and the turns that lead to solved sectors.

use fearless_simd::Simd;

use crate::game::{PointSet, Position, Rules, Visitor};
use crate::solve::index::layout::movers;
use crate::solve::index::sector::{Exit, Sector};
use crate::solve::tablebase::distance_file::DistanceFile;
use crate::solve::value::state::State;
use crate::solve::value::true_value::TrueValue;

/// The tables of a sector's exits, in the order of [`Exit`].
pub type Exits = [Option<DistanceFile>; 3];

/// Sets the first state of each position in a row.
#[inline(always)]
pub fn fill_row<S: Simd>(
    simd: S,
    (rules, sector, exits): (&Rules, Sector, &Exits),
    occupied: PointSet,
    shares: &[u32],
    states: &mut [State],
) {
    for (state, &share) in states.iter_mut().zip(shares) {
        let position = sector.position(occupied, movers(simd, share, occupied));
        *state = match rules.ending(position) {
            Some(outcome) if outcome.winner.is_some() => State::decided_in(0),
            Some(_) => State::DRAW,
            None => {
                let (worst_left, quiet_turns) = (TrueValue::ABOVE_ALL, 0);
                let mut turns = ExitFinder { simd, exits, position, worst_left, quiet_turns };
                rules.each_turn(position, false, &mut turns);
                let best_exit = match turns.worst_left {
                    TrueValue::ABOVE_ALL => TrueValue::LOST,
                    worst => worst.a_turn_earlier(),
                };
                State::new(best_exit, turns.quiet_turns)
            }
        };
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
