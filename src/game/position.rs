//! The pieces, the hands and the side to move.

use std::ops::Not;

use super::point::Point;
use super::point_set::PointSet;
use super::turn::Turn;
use crate::base::input::named;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// Makes the first turn of a game.
    First,
    /// Answers it.
    Second,
}

impl Side {
    /// Who plays the turn with this index, counted from 0.
    pub(crate) fn of_turn(index: usize) -> Self {
        if index.is_multiple_of(2) { Self::First } else { Self::Second }
    }

    /// The side that engine `a` takes in the game with this number.
    pub(crate) fn of_game(number: u64) -> Self {
        Self::of_turn((number % 2) as usize)
    }
}
named!(Side, "side": "first" => First, "second" => Second);

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }
}

/// All that one side has, in one register: its points in bits 0 to 23 and 30, its hand in bits 24 to
/// 27, which side it is in bit 28, whether it misses its turn in bit 29, and from bit 32 the move
/// that it may not make a mill with. v3's hash table makes its seeded games depend on this layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Army(u64);

impl Army {
    const ONE_IN_HAND: u64 = 1 << 24;
    const MISSES_TURN: u64 = 1 << 29;

    #[inline(always)]
    pub fn new(side: Side, pieces: PointSet, hand: u32) -> Self {
        Self(u64::from(pieces.bits() | hand << 24 | (side as u32) << 28))
    }

    #[inline(always)]
    pub fn pieces(self) -> PointSet {
        PointSet::from_bits(self.0 as u32 & PointSet::ANYWHERE.bits())
    }

    #[inline(always)]
    pub fn hand(self) -> u32 {
        (self.0 >> 24) as u32 & 15
    }

    /// Pieces on the board and in hand.
    #[inline(always)]
    pub fn strength(self) -> u32 {
        self.pieces().len() + self.hand()
    }

    /// Both ends of the move that may not be taken back into a mill, or no points.
    #[inline(always)]
    pub fn ban(self) -> PointSet {
        PointSet::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub fn with_ban(self, ends: PointSet) -> Self {
        Self(u64::from(self.0 as u32) | u64::from(ends.bits()) << 32)
    }

    /// Whether it must pass, as its opponent has earned another turn.
    #[inline(always)]
    pub fn misses_turn(self) -> bool {
        self.0 & Self::MISSES_TURN != 0
    }

    #[inline(always)]
    pub fn missing_turn(self, misses: bool) -> Self {
        Self(self.0 & !Self::MISSES_TURN | (u64::from(misses) * Self::MISSES_TURN))
    }

    /// After moving between the points `from` and `to`; no `from` is a placement.
    #[inline(always)]
    pub fn moved(self, from: PointSet, to: PointSet) -> Self {
        Self(
            (self.0 ^ u64::from((from ^ to).bits()))
                - u64::from(from.is_empty()) * Self::ONE_IN_HAND,
        )
    }

    #[inline(always)]
    pub fn without(self, victim: PointSet) -> Self {
        Self(self.0 ^ u64::from(victim.bits()))
    }

    /// With the pieces and the ban moved to other points.
    #[inline(always)]
    pub fn map(self, image: impl Fn(PointSet) -> PointSet) -> Self {
        let pieces =
            self.0 & !u64::from(PointSet::ANYWHERE.bits()) | u64::from(image(self.pieces()).bits());
        if self.ban().is_empty() { Self(pieces) } else { Self(pieces).with_ban(image(self.ban())) }
    }
}

/// Where the pieces stand, how many are in hand, and whose turn it is.
///
/// Get one from [`Variant::start`](crate::Variant::start), from
/// [`Variant::position`](crate::Variant::position) or from a [`Game`](crate::Game).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) mover: Army,
    pub(crate) opponent: Army,
}

impl Position {
    /// A position from each side's points and hand, first's before second's. Nothing is checked.
    pub(crate) fn new(pieces: [PointSet; 2], hands: [u32; 2], to_move: Side) -> Self {
        let army = |side: Side| Army::new(side, pieces[side as usize], hands[side as usize]);
        Self { mover: army(to_move), opponent: army(!to_move) }
    }

    /// The side whose turn it is.
    #[inline(always)]
    pub fn side_to_move(self) -> Side {
        if self.mover.0 >> 28 & 1 == 0 { Side::First } else { Side::Second }
    }

    /// The points that a side's pieces stand on.
    pub fn pieces(self, side: Side) -> impl Iterator<Item = Point> {
        self.army(side).pieces().iter()
    }

    /// How many pieces a side has yet to place.
    pub fn hand(self, side: Side) -> u32 {
        self.army(side).hand()
    }

    pub(crate) fn army(self, side: Side) -> Army {
        if side == self.side_to_move() { self.mover } else { self.opponent }
    }

    #[inline(always)]
    pub(crate) fn occupied(self) -> PointSet {
        self.mover.pieces() | self.opponent.pieces()
    }

    /// How many more pieces the side to move has than the other, hands included.
    #[inline(always)]
    pub(crate) fn lead(self) -> i32 {
        self.mover.strength() as i32 - self.opponent.strength() as i32
    }

    /// The turn that changes these points: those that it moves between, and its victim's. A pass
    /// changes none.
    #[inline(always)]
    pub(crate) fn turn_changing(self, points: PointSet) -> Turn {
        if points.is_empty() {
            return Turn::PASS;
        }
        let (from, victim) = (points & self.mover.pieces(), points & self.opponent.pieces());
        Turn::from_points([from, points ^ from ^ victim, victim])
    }

    /// Whether both hands are empty and either side is on three pieces.
    #[inline(always)]
    pub(crate) fn is_three_piece_ending(self) -> bool {
        let on_three = |army: Army| army.pieces().len() == 3;
        self.mover.hand() | self.opponent.hand() == 0
            && (on_three(self.mover) | on_three(self.opponent))
    }

    pub(crate) fn has_a_ban(self) -> bool {
        !(self.mover.ban() | self.opponent.ban()).is_empty()
    }

    /// The same pieces, with the other side to move.
    #[inline(always)]
    pub(crate) fn swapped(self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    /// The position after a legal turn, with no thought for bans or extra turns.
    #[inline(always)]
    pub(crate) fn after(self, turn: Turn) -> Self {
        let [from, to, victim] = turn.points();
        Self { mover: self.opponent.without(victim), opponent: self.mover.moved(from, to) }
    }

    /// The same, for the turn that changes these points.
    #[inline(always)]
    pub(crate) fn after_changing(self, points: PointSet) -> Self {
        let victim = points & self.opponent.pieces();
        let is_placement = !points.is_empty() && !points.intersects(self.mover.pieces());
        let mover =
            self.mover.without(points ^ victim).0 - u64::from(is_placement) * Army::ONE_IN_HAND;
        Self { mover: self.opponent.without(victim), opponent: Army(mover) }
    }

    /// The position after a move between two points that shoots nothing and starts no ban.
    #[inline(always)]
    pub(crate) fn after_quiet(self, ends: PointSet) -> Self {
        Self { mover: self.opponent, opponent: self.mover.without(ends) }
    }

    /// The position before a turn that neither placed nor shot, with no thought for bans.
    #[inline(always)]
    pub(crate) fn before_quiet(self, turn: Turn) -> Self {
        let [from, to, _] = turn.points();
        Self { mover: self.opponent.without(from ^ to), opponent: self.mover }
    }

    /// A number whose high bits are well mixed, to index tables by.
    #[inline(always)]
    pub(crate) fn scatter(self) -> u64 {
        (self.mover.0 ^ self.opponent.0.rotate_left(31)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}
