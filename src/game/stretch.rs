//! Turns that are played in a hurry, with no more bookkeeping than tells when to call the referee.

use super::position::Position;
use super::rules::Rules;
use super::turn::Turn;

const HASH_BITS: u32 = 11;

/// At least how often positions with each hash have occurred, which spares most looks for a repetition.
#[derive(Clone, Copy, Debug)]
pub(super) struct SeenPositions([u8; 1 << HASH_BITS]);

impl SeenPositions {
    pub const NONE: Self = Self([0; _]);

    #[inline(always)]
    pub fn may_have_two(&self, position: Position) -> bool {
        self.0[Self::slot(position)] >= 2
    }

    #[inline(always)]
    pub fn add(&mut self, position: Position) {
        self.0[Self::slot(position)] += u8::from(!self.may_have_two(position));
    }

    #[inline(always)]
    fn slot(position: Position) -> usize {
        (position.scatter() >> (64 - HASH_BITS)) as usize
    }
}

/// Each method that plays gives `None` if the game may have ended, or the stretch is full.
pub struct Stretch<'a> {
    pub position: Position,
    pub(super) turns: Vec<Turn>,
    /// The most that `turns` may hold.
    pub(super) end: usize,
    /// The turns since the last placement or shot.
    pub(super) quiet: usize,
    pub(super) seen: &'a mut SeenPositions,
}

impl Stretch<'_> {
    /// Plays a turn that places or shoots.
    #[inline(always)]
    pub fn play_loud(&mut self, turn: Turn, after: Position) -> Option<()> {
        self.turns.push(turn);
        (self.position, self.quiet) = (after, 0);
        (self.turns.len() < self.end && after.mover.strength() >= 3).then_some(())
    }

    /// Plays quiet turns for as long as `next` gives them and the position after each.
    #[inline(always)]
    pub fn play_quiet(
        &mut self,
        rules: &Rules,
        mut next: impl FnMut(Position) -> Option<(Turn, Position)>,
    ) -> Option<()> {
        let start = self.turns.len();
        let end =
            self.end.min(start.saturating_add(rules.quiet_limit_at(self.position) - self.quiet));
        self.seen.add(self.position);
        let goes_on = loop {
            let Some((turn, after)) = next(self.position) else { break Some(()) };
            self.turns.push(turn);
            self.position = after;
            if self.turns.len() >= end || self.seen.may_have_two(after) {
                break None;
            }
            self.seen.add(after);
        };
        self.quiet += self.turns.len() - start;
        goes_on
    }
}
