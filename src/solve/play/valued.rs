//! A turn with its true value, and what makes one better than another.

use std::cmp::{Ordering, Reverse};

use crate::game::Turn;
use crate::solve::value::true_value::TrueValue;

/// A turn and its value, for the side that plays it.
#[derive(Clone, Copy)]
pub struct ValuedTurn {
    pub turn: Turn,
    pub value: TrueValue,
    /// The turns that the winner must spend on going round a repetition.
    pub(super) detour: u16,
}

/// A turn, with all that tells how good it is.
#[derive(Clone, Copy)]
pub struct RankedTurn {
    pub turn: Turn,
    pub value: TrueValue,
    /// Counted from before the turn.
    pub to_shot: Option<u16>,
    pub rank: Rank,
}

/// A later one is better. Each holds the distance, or else the turns to the shot after this turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Loses(u16),
    /// The tables do not tell how soon, as in placing.
    LosesSometime,
    Draws,
    WinsQuietly(Reverse<u16>),
    WinsByPlacingOrShooting(Reverse<u16>),
    WinsWithDistance(Reverse<u16>),
}

impl Rank {
    /// `then` is the `to_shot` of the position after the turn.
    pub fn of(turn: Turn, value: TrueValue, then: Option<u16>) -> Self {
        let next_shot = then.map(|turns| turns + 1);
        match (value.result(), value.distance()) {
            (Ordering::Less, distance) => {
                distance.or(next_shot).map_or(Self::LosesSometime, Self::Loses)
            }
            (Ordering::Equal, _) => Self::Draws,
            (Ordering::Greater, Some(distance)) => Self::WinsWithDistance(Reverse(distance)),
            _ if turn.is_quiet() => Self::WinsQuietly(Reverse(next_shot.unwrap_or(0))),
            _ => Self::WinsByPlacingOrShooting(Reverse(next_shot.unwrap_or(0))),
        }
    }
}
