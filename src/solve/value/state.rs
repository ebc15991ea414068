//! What is known of a position while its sector is being solved.

use std::cmp::Ordering;

use super::true_value::TrueValue;

/// The low nine bits hold a distance, and the others count the turns not yet known to lose.
///
/// With none of those, the position is decided at that distance, unless a quicker win turns up.
/// With some, the distance is that of the longest loss so far. If some are left in the end, it is
/// a draw. So the states that are decided sooner are the smaller numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct State(u16);

impl State {
    const ONE_HOPE: u16 = 1 << 9;
    pub const LONGEST: u16 = Self::ONE_HOPE - 1;
    pub const MOST_QUIET_TURNS: u32 = 126;
    pub const TOO_FAR: Self = Self(Self::LONGEST);
    pub const DRAW: Self = Self(Self::ONE_HOPE);

    #[inline(always)]
    pub fn decided_in(turns: u16) -> Self {
        Self(turns)
    }

    /// Of a position whose value is known.
    #[inline(always)]
    pub fn of(value: TrueValue) -> Self {
        Self::new(value, 0)
    }

    /// From the best of the turns that leave the sector, and the number of those that do not.
    #[inline(always)]
    pub fn new(best_exit: TrueValue, quiet_turns: u32) -> Self {
        // One that is too far for the bits makes the solve fail.
        let distance = best_exit.distance().unwrap_or(0).min(Self::LONGEST);
        let hopes = match best_exit.result() {
            Ordering::Greater => 0,
            Ordering::Equal => quiet_turns + 1,
            Ordering::Less => quiet_turns,
        };
        Self(hopes as u16 * Self::ONE_HOPE + distance)
    }

    /// After learning that a quiet turn wins in `turns`.
    #[inline(always)]
    pub fn with_win(self, turns: u16) -> Self {
        self.min(Self(turns))
    }

    /// After learning that so many quiet turns lose in `turns`, no sooner than any learnt before.
    #[inline(always)]
    pub fn with_losses(self, count: u16, turns: u16) -> Self {
        let fewer = Self(self.0.wrapping_sub(count * Self::ONE_HOPE).max(turns));
        std::hint::select_unpredictable(self >= Self::DRAW, fewer, self)
    }

    /// How far beyond `turns` it is decided, less one. That is huge if it is decided by then.
    #[inline(always)]
    pub fn wait_after(self, turns: u16) -> u16 {
        self.0.wrapping_sub(turns + 1)
    }

    #[inline(always)]
    pub fn distance(self) -> Option<u16> {
        (self < Self::DRAW).then_some(self.0)
    }
}
