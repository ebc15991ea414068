//! The legal turns in the order of their notation, with no sorting.

use super::moves::Visitor;
use super::point::Point;
use super::point_set::PointSet;
use super::position::Position;
use super::rules::Rules;
use super::turn::Turn;

/// Moves as the targets of each origin. A placement is its own origin, as its name begins with it.
struct MoveSet {
    origins: PointSet,
    targets: [PointSet; 32],
}

struct SortedTurns {
    position: Position,
    /// Those that make no mill.
    placements: PointSet,
    moves: MoveSet,
    /// Those of the moves that shoot, and whom.
    mills: MoveSet,
    victims: PointSet,
}

impl MoveSet {
    const EMPTY: Self = Self { origins: PointSet::EMPTY, targets: [PointSet::EMPTY; 32] };

    #[inline(always)]
    fn add(&mut self, origin: PointSet, targets: PointSet) {
        self.origins = self.origins | origin;
        let known = &mut self.targets[origin.first().index() as usize % 32];
        *known = *known | targets;
    }

    #[inline(always)]
    fn targets_of(&self, origin: Point) -> PointSet {
        self.targets[origin.index() as usize % 32]
    }
}

impl SortedTurns {
    /// The origin and the target of the move that changes these points.
    #[inline(always)]
    fn ends(&self, moved: PointSet) -> (PointSet, PointSet) {
        let target = moved.without(self.position.mover.pieces());
        (if target == moved { target } else { moved ^ target }, target)
    }
}

impl Visitor for SortedTurns {
    #[inline(always)]
    fn one(&mut self, moved: PointSet) {
        let (origin, target) = self.ends(moved);
        self.moves.add(origin, target);
    }

    #[inline(always)]
    fn each_with(&mut self, common: PointSet, set: PointSet) {
        if common.is_empty() {
            self.placements = set;
        } else if set.intersects(self.position.opponent.pieces()) {
            let (origin, target) = self.ends(common);
            self.moves.add(origin, target);
            self.mills.add(origin, target);
            self.victims = set;
        } else {
            self.moves.add(common, set);
        }
    }
}

impl Rules {
    /// Visits each legal turn of a position that has not ended.
    #[inline(always)]
    pub(crate) fn each_turn_alphabetically(&self, position: Position, mut visit: impl FnMut(Turn)) {
        if self.must_pass(position) {
            return visit(Turn::PASS);
        }
        let (placements, victims) = (PointSet::EMPTY, PointSet::EMPTY);
        let (moves, mills) = (MoveSet::EMPTY, MoveSet::EMPTY);
        let mut turns = SortedTurns { position, placements, moves, mills, victims };
        self.each_turn(position, false, &mut turns);
        if turns.moves.origins.is_empty() {
            return turns.placements.alphabetical().map(Turn::place).for_each(visit);
        }
        for from in (turns.placements | turns.moves.origins).alphabetical() {
            if turns.placements.contains(from) {
                visit(Turn::place(from));
                continue;
            }
            for to in turns.moves.targets_of(from).alphabetical() {
                let moved = if from == to { Turn::place(to) } else { Turn::shift(from, to) };
                match turns.mills.targets_of(from).contains(to) {
                    true => turns.victims.alphabetical().for_each(|it| visit(moved.shooting(it))),
                    false => visit(moved),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use crate::base::dice::Dice;
    use crate::game::{Game, Turn, Variant};

    #[test]
    fn the_legal_turns_are_the_sorted_ones_under_every_combination_of_rules() {
        let mut dice = Dice::new(1);
        let of_history = ["repetition", "three_piece_limit", "quiet_limit", "turn_limit"];
        for variant in Variant::combinations(&of_history) {
            let mut game = Game::new(variant);
            while game.outcome().is_none() && game.turns().len() < 80 {
                let plain = variant.rules.turns(game.position()).into_iter();
                let plain = plain.sorted_by_cached_key(Turn::to_string).collect_vec();
                assert_eq!(game.legal_turns(), plain, "{variant} at {}", game.position());
                game.play_legal(*dice.pick(&plain));
            }
        }
    }
}
