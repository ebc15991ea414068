//! What the rules allow in a position, and where a turn leads. This is their one definition, which
//! the plain paths use and every fast path is held to.

use arrayvec::ArrayVec;

use super::board::Board;
use super::ending::{Ending, Outcome};
use super::point_set::PointSet;
use super::position::{Army, Position, Side};
use super::rules::{Blocked, FullBoard, MillReward, Protection, Rules};
use super::squares::edge_ends;
use super::turn::Turn;
use crate::base::input::{named, serde_by_name};

/// No position has more turns than eight flying pieces × nine empty points × eight victims.
pub const MOST_TURNS: usize = 576;

/// Takes turns as the sets of points that they change, which [`Position::turn_changing`] reads.
/// They come in groups, so that a visitor with vector instructions needs no loop.
pub trait Visitor {
    fn one(&mut self, points: PointSet);

    /// `common` together with each single point of `set`.
    #[inline(always)]
    fn each_with(&mut self, common: PointSet, set: PointSet) {
        for point in set.singles() {
            self.one(common | point);
        }
    }

    /// The two ends of each of these edges of the squares.
    #[inline(always)]
    fn each_edge(&mut self, mut edges: u64) {
        while edges != 0 {
            self.one(edge_ends(edges.trailing_zeros()));
            edges &= edges - 1;
        }
    }
}

impl<F: FnMut(PointSet)> Visitor for F {
    #[inline(always)]
    fn one(&mut self, points: PointSet) {
        self(points);
    }
}

/// Passes moves that may make a mill on, each with its shots.
struct Mills<'a, V> {
    board: &'a Board,
    mover: Army,
    victims: PointSet,
    placing_shoots: bool,
    only_shots: bool,
    visitor: &'a mut V,
}

impl<V: Visitor> Visitor for Mills<'_, V> {
    #[inline(always)]
    fn one(&mut self, moved: PointSet) {
        let pieces = self.mover.pieces();
        let shoots = !self.victims.is_empty() && (self.placing_shoots || moved.intersects(pieces));
        match self.board.completes_mill(pieces.without(moved), moved.without(pieces).first()) {
            true if moved == self.mover.ban() => {}
            true if shoots => self.visitor.each_with(moved, self.victims),
            _ if self.only_shots => {}
            _ => self.visitor.one(moved),
        }
    }
}

impl Rules {
    pub fn phase(&self, position: Position) -> GamePhase {
        if position.mover.hand() > 0 {
            GamePhase::Placing
        } else if self.flies(position.mover) || self.flies(position.opponent) {
            GamePhase::Flying
        } else {
            GamePhase::Sliding
        }
    }

    pub fn start(&self) -> Position {
        Position::new([PointSet::EMPTY; 2], [self.pieces; 2], Side::First)
    }

    #[inline(always)]
    pub fn empty(&self, position: Position) -> PointSet {
        self.board.points.without(position.occupied())
    }

    #[inline(always)]
    pub(crate) fn flies(&self, army: Army) -> bool {
        army.hand() == 0 && army.pieces().len() <= self.fly_at
    }

    /// Whether a side can get to every empty point.
    #[inline(always)]
    pub(crate) fn is_free(&self, army: Army) -> bool {
        (army.hand() > 0) | (army.pieces().len() <= self.fly_at)
    }

    /// Whether a side that does not fly may slide.
    #[inline(always)]
    pub(crate) fn slides(&self, army: Army) -> bool {
        army.hand() == 0 || self.slide_early
    }

    /// Whether a placement that makes a mill shoots.
    #[inline(always)]
    pub fn placing_shoots(&self) -> bool {
        match self.mill {
            MillReward::Shoots => true,
            MillReward::PlaysAgain => false,
        }
    }

    /// The enemy pieces that a mill may shoot.
    #[inline(always)]
    pub fn victims(&self, position: Position) -> PointSet {
        let enemy = position.opponent.pieces();
        self.victims_among(enemy, self.board.mill_points(enemy))
    }

    /// The same, where the enemy's mill points are known.
    #[inline(always)]
    pub fn victims_among(&self, enemy: PointSet, mill_points: PointSet) -> PointSet {
        let exposed = enemy.without(mill_points);
        match self.protection {
            Protection::None => enemy,
            Protection::UnlessAll if exposed.is_empty() => enemy,
            Protection::UnlessAll | Protection::Always => exposed,
        }
    }

    #[inline(always)]
    pub fn makes_mill(&self, position: Position, turn: Turn) -> bool {
        self.board.completes_mill(position.mover.pieces().without(turn.points()[0]), turn.to())
    }

    /// Whether the ban on going straight back forbids this move.
    #[inline(always)]
    pub fn is_banned(&self, position: Position, turn: Turn) -> bool {
        let [from, to, _] = turn.points();
        from | to == position.mover.ban() && self.makes_mill(position, turn)
    }

    /// Visits each move onto one of the empty `targets`.
    #[inline(always)]
    fn each_move(&self, position: Position, targets: PointSet, visitor: &mut impl Visitor) {
        let mover = position.mover;
        if mover.hand() > 0 {
            visitor.each_with(PointSet::EMPTY, targets);
        }
        if self.flies(mover) {
            for from in mover.pieces().singles() {
                visitor.each_with(from, targets);
            }
        } else if self.slides(mover) {
            let mut edges = self.board.open_edges(mover.pieces(), targets);
            if self.board.additions.is_none() {
                return visitor.each_edge(edges);
            }
            while edges != 0 {
                visitor.one(self.board.edge_ends(edges.trailing_zeros()));
                edges &= edges - 1;
            }
        }
    }

    /// The empty points where the mover can make a mill, were no move banned.
    #[inline(always)]
    pub fn mill_targets(&self, position: Position) -> PointSet {
        let (mover, empty) = (position.mover, self.empty(position));
        match self.is_free(mover) {
            true => self.board.mill_points(mover.pieces()) & empty,
            false => self.board.mill_points_in_reach(mover.pieces(), empty),
        }
    }

    /// Visits each legal turn of a position that has not ended, or only those that shoot. Mills come first.
    #[inline(always)]
    pub fn each_turn(&self, position: Position, only_shots: bool, visitor: &mut impl Visitor) {
        if !only_shots && self.must_pass(position) {
            return visitor.one(PointSet::EMPTY);
        }
        let mill_targets = self.mill_targets(position);
        if !mill_targets.is_empty() && !self.sits_out(position) {
            let (board, mover, victims) = (&self.board, position.mover, self.victims(position));
            let placing_shoots = self.placing_shoots();
            let mut mills = Mills { board, mover, victims, placing_shoots, only_shots, visitor };
            self.each_move(position, mill_targets, &mut mills);
        }
        if !only_shots {
            self.each_move(position, self.empty(position).without(mill_targets), visitor);
        }
    }

    /// The legal turns of a position that has not ended, in no promised order.
    #[inline(always)]
    pub fn turns(&self, position: Position) -> ArrayVec<Turn, MOST_TURNS> {
        let mut turns = ArrayVec::new();
        self.each_turn(position, false, &mut |points| turns.push(position.turn_changing(points)));
        turns
    }

    /// Whether a turn is legal in a position that has not ended.
    #[inline(always)]
    pub fn allows(&self, position: Position, turn: Turn) -> bool {
        let (mover, [from, to, victim]) = (position.mover, turn.points());
        let reaches = match from {
            PointSet::EMPTY => mover.hand() > 0,
            _ if !from.intersects(mover.pieces()) => false,
            _ => {
                self.flies(mover)
                    || self.slides(mover) && self.board.neighbours(from).intersects(to)
            }
        };
        if !reaches || !to.intersects(self.empty(position)) || self.sits_out(position) {
            return turn == Turn::PASS && self.must_pass(position);
        }
        if !self.makes_mill(position, turn) || from.is_empty() && !self.placing_shoots() {
            return victim.is_empty();
        }
        let victims = self.victims(position);
        (victims.intersects(victim) || (victims | victim).is_empty())
            && !self.is_banned(position, turn)
    }

    /// Whether a turn of another position, which changed these points there, is legal in this one too.
    #[inline(always)]
    pub(crate) fn allows_changing(&self, position: Position, points: PointSet) -> bool {
        let turn = position.turn_changing(points);
        let [from, to, victim] = turn.points();
        !points.is_empty() && from ^ to ^ victim == points && self.allows(position, turn)
    }

    /// The position after a legal turn.
    #[inline(always)]
    pub fn after(&self, position: Position, turn: Turn) -> Position {
        let mut next = position.after(turn);
        if self.ban_return {
            let [from, to, _] = turn.points();
            let left_mill = self.board.in_mills(position.mover.pieces()).intersects(from);
            let banned = left_mill && from != to && self.makes_mill(position, turn);
            next.opponent =
                next.opponent.with_ban(if banned { from | to } else { PointSet::EMPTY });
        }
        if self.mill == MillReward::PlaysAgain {
            let was_last_in_hand = turn.from().is_none() && next.opponent.hand() == 0;
            let plays_again =
                turn != Turn::PASS && self.makes_mill(position, turn) && !was_last_in_hand;
            next.mover = next.mover.missing_turn(plays_again);
            next.opponent = next.opponent.missing_turn(false);
        }
        next
    }

    /// The ending that a position shows by itself, if any.
    #[inline(always)]
    pub fn ending(&self, position: Position) -> Option<Outcome> {
        let loss = |ending| Some(Outcome { winner: Some(!position.side_to_move()), ending });
        if position.mover.strength() < 3 {
            loss(Ending::TwoPieces)
        } else if self.empty(position).is_empty() {
            let winner = match self.full_board {
                FullBoard::Draw => None,
                FullBoard::FirstLoses => Some(Side::Second),
            };
            Some(Outcome { winner, ending: Ending::FullBoard })
        } else if !self.is_blocked(position) || self.sits_out(position) {
            None
        } else {
            let draw = Outcome { winner: None, ending: Ending::Blocked };
            match self.blocked {
                Blocked::Loses => loss(Ending::Blocked),
                Blocked::Passes => self.is_blocked(position.swapped()).then_some(draw),
            }
        }
    }

    /// How many quiet turns in a row that lead to this position draw the game. They change no
    /// piece count, so if the three-piece limit applies here, it applied to them all.
    #[inline(always)]
    pub fn quiet_limit_at(&self, position: Position) -> usize {
        self.three_piece_limit_at(position).min(unless_off(self.quiet_limit))
    }

    #[inline(always)]
    pub fn three_piece_limit_at(&self, position: Position) -> usize {
        unless_off(if position.is_three_piece_ending() { self.three_piece_limit } else { 0 })
    }

    /// Whether the only turn of a position that has not ended is a pass.
    #[inline(always)]
    pub fn must_pass(&self, position: Position) -> bool {
        let passes_as_blocked = match self.blocked {
            Blocked::Loses => false,
            Blocked::Passes => self.is_blocked(position),
        };
        passes_as_blocked || self.sits_out(position)
    }

    /// Whether the mover passes as its opponent has earned another turn, or is still placing.
    #[inline(always)]
    pub fn sits_out(&self, Position { mover, opponent }: Position) -> bool {
        let waits = || mover.hand() == 0 && opponent.hand() > 0 && !self.slide_early;
        match self.mill {
            MillReward::Shoots => false,
            MillReward::PlaysAgain => mover.misses_turn() || waits(),
        }
    }

    #[inline(always)]
    fn is_blocked(&self, position: Position) -> bool {
        let mover = position.mover;
        let edges = self.board.open_edges(mover.pieces(), self.empty(position));
        let is_only_slide_banned = !mover.ban().is_empty() && edges.is_power_of_two() && {
            let ends = self.board.edge_ends(edges.trailing_zeros());
            self.is_banned(position, Turn::between(ends, mover.pieces()))
        };
        (edges == 0 || is_only_slide_banned) && mover.hand() == 0 && !self.flies(mover)
    }
}

/// A limit of 0 is none.
#[inline(always)]
fn unless_off(limit: u32) -> usize {
    if limit == 0 { usize::MAX } else { limit as usize }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum GamePhase {
    /// The side to move has pieces in hand.
    #[default]
    Placing,
    Sliding,
    /// Either side flies.
    Flying,
}
named!(GamePhase, "phase": "placing" => Placing, "sliding" => Sliding, "flying" => Flying);
serde_by_name!(GamePhase);
