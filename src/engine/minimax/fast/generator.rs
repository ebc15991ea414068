//! The turns of a position, dealt out as batches.

use std::hint::cold_path;
use std::ops::ControlFlow;

use fearless_simd::prelude::*;
use fearless_simd::u32x4;

use super::batch::{Lane, LaneTurns, TurnBatch};
use super::evaluation::Evaluation;
use crate::game::{Point, PointSet, Position, Rules};

/// Among the origins of a move, this stands for the hand.
const FROM_HAND: u32 = 1 << 31;

/// It deals for a position that has not ended and needs no pass, until the visitor has seen enough.
pub struct Generator<'a, S> {
    simd: S,
    rules: &'a Rules,
    pub evaluation: &'a Evaluation,
    position: Position,
    empty: PointSet,
    /// The empty points where the mover can make a mill, were no move banned.
    targets: PointSet,
    /// The opponent's mill points, and those of them that it can get to.
    mill_points: PointSet,
    threats: PointSet,
    /// The points that the opponent can get to.
    reach: PointSet,
}

impl<'a, S: Simd> Generator<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'a Rules, evaluation: &'a Evaluation, position: Position) -> Self {
        let (Position { mover, opponent }, empty) = (position, rules.empty(position));
        let sides =
            u32x4::load_array(simd, [mover.pieces().bits(), opponent.pieces().bits(), 0, 0]);
        let near = rules.board.squares.surroundings(sides);
        let (anywhere, in_reach) = (near.mill_points(), near.mill_points_in_reach());
        let [is_free, opponent_is_free] = [rules.is_free(mover), rules.is_free(opponent)];
        let points = PointSet::from_bits;
        Self {
            simd,
            rules,
            evaluation,
            position,
            empty,
            targets: points(if is_free { anywhere[0] } else { in_reach[0] }) & empty,
            mill_points: points(anywhere[1]),
            threats: points(if opponent_is_free { anywhere[1] } else { in_reach[1] }),
            reach: if opponent_is_free { PointSet::SQUARES } else { points(near.neighbours()[1]) },
        }
    }

    /// Whether the mover has a shot, were no move banned.
    #[inline(always)]
    pub fn may_shoot(&self) -> bool {
        !self.targets.is_empty() && !self.victims().is_empty()
    }

    /// False if no shot can end the game.
    #[inline(always)]
    pub fn may_shoot_to_the_end(&self) -> bool {
        !self.fatal_victims(self.empty ^ self.targets).is_empty()
    }

    #[inline(always)]
    fn victims(&self) -> PointSet {
        self.rules.victims_among(self.position.opponent.pieces(), self.mill_points)
    }

    /// The victims whose loss may end the game, once only these points are empty.
    #[inline(always)]
    fn fatal_victims(&self, empty: PointSet) -> PointSet {
        let opponent = self.position.opponent;
        match opponent.strength() {
            ..=3 => PointSet::SQUARES,
            strength if opponent.hand() > 0 || strength - 1 <= self.rules.fly_at => PointSet::EMPTY,
            _ => covering(opponent.pieces() & self.rules.board.squares.neighbours(empty)),
        }
    }

    /// A batch for each move that makes a mill.
    #[inline(always)]
    pub fn mills(&self, mut visit: impl FnMut(TurnBatch<S>) -> ControlFlow<()>) -> ControlFlow<()> {
        if self.targets.is_empty() {
            return ControlFlow::Continue(());
        }
        let (rules, Position { mover, opponent }) = (self.rules, self.position);
        let (own, other, victims) = (mover.pieces(), opponent.pieces(), self.victims());
        // The shot may be the one that lets the opponent fly.
        let threats =
            if opponent.strength() - 1 <= rules.fly_at { self.mill_points } else { self.threats };
        let (mut targets, mut target, mut origins) = (self.targets, PointSet::EMPTY, 0);
        loop {
            if origins == 0 {
                if targets.is_empty() {
                    return ControlFlow::Continue(());
                }
                target = targets.lowest();
                targets = targets ^ target;
                origins = self.origins_of_mill(target.first());
            }
            let moved = target | next_origin(&mut origins);
            let empty = self.empty ^ moved;
            let mut batch = TurnBatch {
                lane_turns: LaneTurns { common: moved, kind: Lane::Victim },
                base: self.evaluation.evaluator.without_tips(
                    own ^ moved,
                    other,
                    self.position.lead() + 1,
                ),
                gains: self.evaluation.vectors.worth(self.simd, other, own ^ moved).total,
                turns: victims.bits(),
                safe: self.disarming(threats & empty).without(self.mill_points).bits(),
                doubtful: self.fatal_victims(empty).bits(),
            };
            if victims.is_empty() {
                cold_path();
                (batch.lane_turns.kind, batch.turns, batch.doubtful) = (Lane::Nothing, 1, 1);
            }
            if moved != mover.ban() {
                visit(self.finish(batch))?;
            }
        }
    }

    /// The victims without which the opponent can make a mill on none of these points.
    #[inline(always)]
    fn disarming(&self, mut threats: PointSet) -> PointSet {
        let (other, mut spare) = (self.position.opponent.pieces(), PointSet::EMPTY);
        while !threats.is_empty() {
            spare = spare | self.rules.board.squares.spare_for_mill(other, threats.first());
            threats = threats ^ threats.lowest();
        }
        PointSet::SQUARES.without(spare)
    }

    #[inline(always)]
    fn origins_of_mill(&self, target: Point) -> u32 {
        let (rules, mover) = (self.rules, self.position.mover);
        let hand = if mover.hand() > 0 { FROM_HAND } else { 0 };
        if !rules.slides(mover) {
            return hand;
        }
        let near = if rules.flies(mover) {
            PointSet::SQUARES
        } else {
            rules.board.squares.neighbours_of(target)
        };
        hand | (rules.board.squares.spare_for_mill(mover.pieces(), target) & near).bits()
    }

    /// The batches of the moves that make no mill.
    #[inline(always)]
    pub fn quiet(&self, mut visit: impl FnMut(TurnBatch<S>) -> ControlFlow<()>) -> ControlFlow<()> {
        let Self { simd, rules, empty, threats, reach, .. } = *self;
        let (board, Evaluation { evaluator, vectors, .. }) =
            (&rules.board.squares, self.evaluation);
        let (mover, lead) = (self.position.mover, self.position.lead());
        let (own, other) = (mover.pieces(), self.position.opponent.pieces());

        if rules.is_free(mover) {
            let mut origins = if mover.hand() > 0 { FROM_HAND } else { own.bits() };
            while origins != 0 {
                let from = next_origin(&mut origins);
                let (own, open) = (own ^ from, empty | from);
                let is_changed = !self.targets.is_empty() && !from.is_empty();
                let mills = if is_changed { board.mill_points(own) } else { self.targets };
                visit(self.finish(TurnBatch {
                    lane_turns: LaneTurns { common: from, kind: Lane::Target },
                    base: evaluator.without_tips(own, other, lead),
                    gains: vectors.worth(simd, own, other).total,
                    turns: empty.without(mills).bits(),
                    safe: covering(threats & open).bits(),
                    doubtful: covering(reach & open).bits(),
                }))?;
            }
        }
        if !rules.flies(mover) && rules.slides(mover) {
            let mut turns = board.open_edges(own, empty);
            if !self.targets.is_empty() {
                turns &= !board.mill_slides(own, empty);
            }
            let safe = board.open_edges(own.without(threats), covering(threats & empty) & empty);
            let last_room = covering(reach & empty) & empty;
            let doubtful = if last_room.is_empty() {
                0
            } else {
                board.open_edges(own.without(reach), last_room)
            };
            let base = evaluator.without_tips(own, other, lead);
            let [squares, spokes] = vectors.slides(simd, &vectors.worth(simd, own, other), own);
            for (kind, gains) in [(Lane::SpokeEdge, spokes), (Lane::SquareEdge, squares)] {
                visit(self.finish(TurnBatch {
                    lane_turns: LaneTurns { common: PointSet::EMPTY, kind },
                    base,
                    gains,
                    turns: kind.of_edges(turns),
                    safe: kind.of_edges(safe),
                    doubtful: kind.of_edges(doubtful),
                }))?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn finish(&self, mut batch: TurnBatch<S>) -> TurnBatch<S> {
        let Evaluation { evaluator, vectors, is_plain, .. } = self.evaluation;
        if *is_plain {
            return batch;
        }
        cold_path();
        // A ban can take away the last slide.
        if vectors.are_rough || !self.position.opponent.ban().is_empty() {
            batch.doubtful = u32::MAX;
        } else if evaluator.tips_bound > 0 && batch.turns != 0 {
            batch.gains += evaluator.tips_after(self.simd, self.position, batch.lane_turns);
        }
        batch
    }
}

/// Takes one out, which is no point if it is the hand.
#[inline(always)]
fn next_origin(origins: &mut u32) -> PointSet {
    let origin = *origins & origins.wrapping_neg();
    *origins ^= origin;
    PointSet::from_bits(origin & !FROM_HAND)
}

/// The points that would each, alone, cover all of a set.
#[inline(always)]
fn covering(set: PointSet) -> PointSet {
    let covering = if set.is_empty() { PointSet::SQUARES } else { set };
    if set != set.lowest() { PointSet::EMPTY } else { covering }
}
