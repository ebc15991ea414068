//! Pruning at depth 2: trying the reply that refuted one turn on all the others at once.
//!
//! A turn is worth at most what any one legal reply leaves it. So if some reply holds it to `alpha`,
//! it cannot change the node's result, and need not be searched. That bound is sound because:
//!
//! 1. The reply is legal after the turn. It is legal before it, and the turn touches none of the
//!    points that it needs, its mill's included, nor puts its victim into a mill. No ban is in play.
//! 2. Such a pair of turns gives the same position in either order. So the reply is played first,
//!    and one batch then evaluates each turn together with it.
//! 3. No ending scores more than that evaluation or `alpha`. Over two points are empty, so the board
//!    does not fill, and the turn is no shot that wins. A blocked side loses, which for the mover is
//!    below `alpha`. The opponent is not blocked at its own turn, as it has the reply.
//! 4. Quiescence cannot lift it. Either the mover is left with no shot, or the best that any shot
//!    can gain is not enough, and no shot can leave the opponent two pieces or block it.

use std::hint::cold_path;

use fearless_simd::prelude::*;

use super::batch::{Lane, LaneTurns};
use super::evaluation::Evaluation;
use super::gains::above;
use super::horizon::Horizon;
use crate::engine::common::player::WIN;
use crate::engine::minimax::node::Node;
use crate::game::{PointSet, Position, Rules, Turn};

pub struct Refutation<'a> {
    rules: &'a Rules,
    evaluation: &'a Evaluation,
    /// With the reply played, and the turn yet to come.
    position: Position,
    /// The points that a turn must leave alone for the reply to stay as it is.
    needed: PointSet,
    victim: PointSet,
    /// A turn that is evaluated no higher is refuted, unless a shot may follow.
    ceiling: i32,
    may_shoot: bool,
    /// A shot leaves depth for a reply, and an opponent who can make it.
    shots_are_answered: bool,
}

impl<'a> Refutation<'a> {
    /// For a node with two turns left. It is `None` if the
    /// reply rests on the turn that it answered, or if an ending might score more than `alpha`.
    #[inline(always)]
    pub fn new(horizon: &'a Horizon, node: Node, reply: Turn, alpha: i32) -> Option<Self> {
        let (rules, evaluation) = (&horizon.rules, horizon.evaluation_at(node.ply));
        let (swapped, [from, to, victim]) = (node.position.swapped(), reply.points());
        let endings_fail = rules.empty(swapped).len() > 2 && node.ply as i32 + 2 - WIN <= alpha;
        if !endings_fail || !rules.as_classic().allows(swapped, reply) {
            return None;
        }
        let mut needed = from | to | victim;
        if !victim.is_empty() {
            if rules.board.squares.completes_mill(node.position.mover.pieces(), victim.first()) {
                return None;
            }
            let rest = swapped.mover.pieces().without(from);
            needed = needed | rest.without(rules.board.squares.spare_for_mill(rest, reply.to()));
        }
        Some(Self {
            rules,
            evaluation,
            position: swapped.after(reply),
            needed,
            victim,
            ceiling: alpha,
            may_shoot: horizon.quiescence > 0,
            shots_are_answered: !horizon.shot_ply && swapped.mover.strength() > 3,
        })
    }

    /// Those of a batch's `turns` that the reply refutes.
    #[inline(always)]
    pub fn refuted<S: Simd>(&self, simd: S, lane_turns: LaneTurns, turns: u32) -> u32 {
        let Evaluation { evaluator, vectors, best_shot, .. } = self.evaluation;
        let (Position { mover, opponent }, shoots) =
            (self.position, lane_turns.kind == Lane::Victim);
        let turns = turns & self.allowing_the_reply(lane_turns);
        if turns == 0 || mover.strength() < 3 {
            return turns;
        }
        let (own, other) = (mover.pieces() ^ lane_turns.common, opponent.pieces());
        let worth =
            if shoots { vectors.worth(simd, other, own) } else { vectors.worth(simd, own, other) };
        let mut gains = match lane_turns.kind {
            Lane::SquareEdge => vectors.slides(simd, &worth, own)[0],
            Lane::SpokeEdge => vectors.slides(simd, &worth, own)[1],
            _ => worth.total,
        };
        if evaluator.tips_bound > 0 {
            cold_path();
            gains += evaluator.tips_after(simd, self.position, lane_turns);
        }
        let ceiling = self.ceiling
            - evaluator.without_tips(own, other, self.position.lead() + i32::from(shoots));
        let low = turns & !above(gains, ceiling);
        if low == 0 || !self.may_shoot {
            return low;
        }
        let strength = opponent.strength() - u32::from(shoots);
        let hopeless = if strength > 3 { low & !above(gains, ceiling - best_shot) } else { 0 };
        let may_be_blocked = opponent.hand() == 0 && strength - 1 > self.rules.fly_at;
        let mut refuted = if may_be_blocked { 0 } else { hopeless };
        let (mut open, width) = (low & !refuted, S::u32s::LEN as u32);
        while open != 0 {
            let lane = open.trailing_zeros() / width * width;
            let [calm, mobile] = self.after_both::<S>(
                lane_turns.starting_at(simd, lane as usize),
                may_be_blocked && hopeless != 0,
            );
            refuted |= low & calm << lane | hopeless & mobile << lane;
            open &= u32::MAX << width << lane;
        }
        refuted
    }

    /// The lanes whose turns leave the reply legal.
    #[inline(always)]
    fn allowing_the_reply(&self, LaneTurns { common, kind }: LaneTurns) -> u32 {
        let (board, mover) = (&self.rules.board.squares, self.position.mover);
        let protects = || {
            !self.victim.is_empty()
                && board.completes_mill(mover.pieces() ^ common, self.victim.first())
        };
        match kind {
            _ if common.intersects(self.needed) => 0,
            Lane::Nothing => 0,
            Lane::Victim if !self.shots_are_answered || protects() => 0,
            Lane::Victim | Lane::Target => !self.needed.bits(),
            Lane::SquareEdge | Lane::SpokeEdge => {
                !kind.of_edges(board.open_edges(self.needed, PointSet::SQUARES))
            }
        }
    }

    /// The turns after which the mover has no shot, and if asked, those after which no shot can
    /// block the opponent.
    #[inline(always)]
    fn after_both<S: Simd>(&self, turns: S::u32s, asks_both: bool) -> [u32; 2] {
        let (rules, Position { mover, opponent }) = (self.rules, self.position);
        let (victims, empty) =
            (turns & opponent.pieces().bits(), turns ^ rules.empty(self.position).bits());
        let near = rules.board.squares.surroundings(turns ^ victims ^ mover.pieces().bits());
        let may_be_free =
            mover.hand() > u32::from(!rules.slide_early) || mover.strength() <= rules.fly_at;
        let targets =
            empty & if may_be_free { near.mill_points() } else { near.mill_points_in_reach() };
        let calm = targets.simd_eq(0).to_bitmask() as u32;
        if !asks_both {
            return [calm, 0];
        }
        let movable = rules.board.squares.surroundings(empty ^ targets).neighbours()
            & (victims ^ opponent.pieces().bits());
        [calm, (!(movable & (movable - 1)).simd_eq(0)).to_bitmask() as u32]
    }
}
