//! What a position is worth under perfect play.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::{Side, Winner};

/// A win, draw or loss for the side to move, with its distance if that is known. Better values are
/// greater: a quick win, a slow win, a win at some time, a draw, and the same losses in reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TrueValue(i16);

impl TrueValue {
    pub const DRAW: Self = Self(0);
    pub const LOST: Self = Self(-i16::MAX);
    /// Greater than any value that a position has.
    pub const ABOVE_ALL: Self = Self(i16::MAX);

    /// The winner plays the last turn, so the side to move wins if the distance is odd.
    #[inline(always)]
    pub const fn decided_in(turns: u16) -> Self {
        let loss = turns as i16 - i16::MAX;
        Self(if turns % 2 == 1 { -loss } else { loss })
    }

    /// A result whose distance is not known.
    pub fn untimed(result: Ordering) -> Self {
        Self(result as i16)
    }

    /// The turns to the end, if the winner hurries and the loser delays. A draw has none.
    #[inline(always)]
    pub fn distance(self) -> Option<u16> {
        (self.0.abs() > 1).then(|| (i16::MAX - self.0.abs()) as u16)
    }

    /// The value of a turn that leads to a position of this value, for the side that plays it.
    #[inline(always)]
    pub fn a_turn_earlier(self) -> Self {
        Self(if self.0.abs() > 1 { self.0.signum() } else { 0 } - self.0)
    }

    /// Undoes [`Self::a_turn_earlier`].
    pub fn a_turn_later(self) -> Self {
        Self(if self.0.abs() > 1 { -self.0.signum() } else { 0 } - self.0)
    }

    /// Greater for a win, and less for a loss.
    #[inline(always)]
    pub fn result(self) -> Ordering {
        self.0.cmp(&0)
    }

    /// `mover` is the side to move.
    pub fn winner(self, mover: Side) -> Winner {
        match self.result() {
            Ordering::Greater => Some(mover),
            Ordering::Equal => None,
            Ordering::Less => Some(!mover),
        }
    }

    pub fn word(self) -> &'static str {
        match self.result() {
            Ordering::Greater => "win",
            Ordering::Equal => "draw",
            Ordering::Less => "loss",
        }
    }
}

impl fmt::Display for TrueValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.distance() {
            Some(turns) => write!(f, "{} in {turns}", self.word()),
            None => f.write_str(self.word()),
        }
    }
}
