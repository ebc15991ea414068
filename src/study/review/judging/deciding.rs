//! Which turn lost a game.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

/// How one turn bears on the fate of the side that played it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bearing {
    pub is_mistake: bool,
    pub was_lost: bool,
    pub is_behind: bool,
    pub is_ahead: bool,
}

impl Bearing {
    /// From the true results before the turn and after it.
    pub fn between(before: Ordering, after: Ordering) -> Self {
        Self {
            is_mistake: after < before,
            was_lost: before.is_lt(),
            is_behind: after.is_lt(),
            is_ahead: after.is_gt(),
        }
    }

    /// Whether the side that was to lose stood no worse than level after this turn.
    pub fn reprieves(self, is_by_the_loser: bool) -> bool {
        if is_by_the_loser { !self.is_behind } else { self.is_mistake && !self.is_ahead }
    }
}

/// The loser's last mistake that left it behind in a game not yet lost, unless that was undone later.
/// Each turn comes with whether it is the loser's.
pub fn deciding<T>(turns: impl DoubleEndedIterator<Item = (T, bool, Bearing)>) -> Option<T> {
    let mut since_the_last_reprieve =
        turns.rev().take_while(|&(_, is_own, it)| !it.reprieves(is_own));
    let mistake =
        since_the_last_reprieve.find(|&(_, is_own, it)| is_own && it.is_mistake && !it.was_lost);
    mistake.map(|(turn, ..)| turn)
}

#[cfg(test)]
mod tests {
    use super::*;

    const THROWS_A_DRAW: Bearing =
        Bearing { is_mistake: true, was_lost: false, is_behind: true, is_ahead: false };
    const STAYS_LOST: Bearing = Bearing { is_mistake: false, was_lost: true, ..THROWS_A_DRAW };
    const STAYS_AHEAD: Bearing =
        Bearing { is_mistake: false, was_lost: false, is_behind: false, is_ahead: true };
    const STAYS_LEVEL: Bearing = Bearing { is_ahead: false, ..STAYS_AHEAD };
    const THROWS_A_WIN: Bearing = Bearing { is_mistake: true, ..STAYS_LEVEL };

    #[test]
    fn a_mistake_that_was_undone_decides_nothing() {
        for (turns, due) in [
            (&[THROWS_A_DRAW, STAYS_AHEAD, STAYS_LOST][..], Some(0)),
            (&[THROWS_A_DRAW, THROWS_A_WIN], None),
            (&[THROWS_A_DRAW, THROWS_A_WIN, STAYS_LOST, STAYS_AHEAD], None),
            (&[THROWS_A_DRAW, STAYS_AHEAD, STAYS_LEVEL, STAYS_AHEAD, STAYS_LOST], None),
            (&[THROWS_A_DRAW, THROWS_A_WIN, THROWS_A_DRAW, STAYS_AHEAD], Some(2)),
        ] {
            let turns = turns.iter().enumerate().map(|(at, &turn)| (at, at % 2 == 0, turn));
            assert_eq!(deciding(turns), due);
        }
    }
}
