//! A game in progress: the position, its history, and the endings that need that history.

use super::ending::{Ending, Outcome};
use super::position::Position;
use super::rules::Rules;
use super::turn::Turn;
use super::variant::Variant;
use crate::base::check::tested_assert;
use crate::base::error::{Result, bad_input};
use crate::base::input::Named;

/// A game, which accepts only legal turns and knows when it is over.
///
/// ```
/// use millstat::{Game, Variant};
///
/// let mut game = Game::new(Variant::default());
/// for turn in ["a1", "g7", "b2", "g4", "c3xg4"] {
///     game.play(turn.parse()?)?;
/// }
/// assert_eq!(game.position().to_string(), "a1,b2,c3/g7/9,10/second");
/// assert_eq!(game.outcome(), None);
/// # Ok::<(), millstat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    variant: Variant,
    start: Position,
    position: Position,
    turns: Vec<Turn>,
    /// The positions before this one since the last placement or shot: all that can recur.
    recent: Vec<Position>,
    seen: SeenPositions,
    outcome: Option<Outcome>,
}

impl Game {
    /// A game before its first turn.
    pub fn new(variant: Variant) -> Self {
        Self::from_position(variant, variant.start())
    }

    /// A game that starts from a position of this variant, with its counters at zero.
    pub fn from_position(variant: Variant, position: Position) -> Self {
        Self {
            variant,
            start: position,
            position,
            turns: Vec::new(),
            recent: Vec::new(),
            seen: SeenPositions::NONE,
            outcome: variant.rules.ending(position),
        }
    }

    /// Goes back to where it started, keeping the buffers.
    pub(crate) fn restart(&mut self) {
        self.position = self.start;
        self.turns.clear();
        self.recent.clear();
        self.seen = SeenPositions::NONE;
        self.outcome = self.rules().ending(self.start);
    }

    pub(crate) fn restart_from(&mut self, start: Position) {
        self.start = start;
        self.restart();
    }

    /// Becomes a copy of an earlier stage of itself, keeping the buffers.
    pub(crate) fn return_to(&mut self, earlier: &Self) {
        (self.position, self.seen, self.outcome) =
            (earlier.position, earlier.seen, earlier.outcome);
        self.turns.truncate(earlier.turns.len());
        self.recent.clone_from(&earlier.recent);
    }

    /// The game as it stood after so many of its turns.
    pub(crate) fn after(&self, turns: usize) -> Self {
        let mut earlier = Self::from_position(self.variant, self.start);
        self.turns[..turns].iter().for_each(|&turn| earlier.play_legal(turn));
        earlier
    }

    /// Looks at the game as it stood before each of its turns, from the one with this index on.
    pub(crate) fn before_each_turn<T>(
        &self,
        first: usize,
        mut look: impl FnMut(&Self, Turn) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut earlier = self.after(first.min(self.turns.len()));
        let step = |&turn| look(&earlier, turn).inspect(|_| earlier.play_legal(turn));
        self.turns.iter().skip(first).map(step).collect()
    }

    /// Takes the last turn back. `before` has the position before each turn. The counts stay, as
    /// too many of them cost only time.
    pub(crate) fn take_back(&mut self, before: &[Position]) {
        let Some(last) = self.turns.pop() else { return };
        let length = self.turns.len();
        (self.position, self.outcome) = (before[length], None);
        if last.is_quiet() {
            self.recent.pop();
        } else {
            let quiet = self.turns.iter().rev().take_while(|turn| turn.is_quiet()).count();
            self.recent = before[length - quiet..length].to_vec();
        }
    }

    /// The positions before this one since the last placement or shot.
    pub(crate) fn recent(&self) -> &[Position] {
        &self.recent
    }

    pub(crate) fn start(&self) -> Position {
        self.start
    }

    /// Where it started, if that is not the variant's own start.
    pub(crate) fn set_up_position(&self) -> Option<Position> {
        Some(self.start).filter(|&start| start != self.variant.start())
    }

    /// The variant being played.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    #[inline(always)]
    pub(crate) fn rules(&self) -> &Rules {
        &self.variant.rules
    }

    /// The position now.
    #[inline(always)]
    pub fn position(&self) -> Position {
        self.position
    }

    /// The turns played so far.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// How the game ended, or `None` while it goes on.
    #[inline(always)]
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Whether a repetition or a limit on turns has ended it.
    pub(crate) fn is_drawn_by_history(&self) -> bool {
        self.outcome.is_some_and(|outcome| Some(outcome.ending) == self.draw())
    }

    /// The legal turns in alphabetical order; none once the game is over.
    pub fn legal_turns(&self) -> Vec<Turn> {
        let mut turns = Vec::with_capacity(32);
        self.each_legal_turn(|turn| turns.push(turn));
        turns
    }

    #[inline(always)]
    pub(crate) fn each_legal_turn(&self, visit: impl FnMut(Turn)) {
        if self.outcome.is_none() {
            self.rules().each_turn_alphabetically(self.position, visit);
        }
    }

    /// The legal turns that make the same move as `turn`, one for each victim.
    pub(crate) fn turns_of_move(&self, turn: Turn) -> Vec<Turn> {
        let mut turns = self.legal_turns();
        turns.retain(|legal| (legal.from(), legal.to()) == (turn.from(), turn.to()));
        turns
    }

    /// Plays a turn, or says which rule it breaks and leaves the game as it was. Under
    /// `mill=plays-again`, the pass of a side that sits a turn out may be left out.
    pub fn play(&mut self, turn: Turn) -> Result<()> {
        if turn != Turn::PASS && self.sits_out() {
            let mut passed = self.clone();
            passed.play_legal(Turn::PASS);
            return passed.play(turn).map(|()| *self = passed);
        }
        self.check(turn).map(|()| self.play_legal(turn))
    }

    /// Whether the next turn is a pass that nobody is asked for, and that input may leave out.
    #[inline(always)]
    pub(crate) fn sits_out(&self) -> bool {
        self.rules().sits_out(self.position) && self.outcome.is_none()
    }

    /// Passes for as long as there is no other turn.
    pub(crate) fn play_passes(&mut self) {
        while self.outcome.is_none() && self.rules().must_pass(self.position) {
            self.play_legal(Turn::PASS);
        }
    }

    pub(crate) fn check(&self, turn: Turn) -> Result<()> {
        let why = match self.outcome {
            Some(outcome) => format!("the game is already over ({})", outcome.ending),
            None if self.rules().allows(self.position, turn) => return Ok(()),
            None => {
                self.rules().objection(self.position, turn, self.position.side_to_move().name())
            }
        };
        Err(bad_input!("`{turn}` is illegal: {why}"))
    }

    /// Whether a move needs nothing but a shot to be a legal turn.
    pub(crate) fn awaits_shot(&self, turn: Turn) -> bool {
        let victim = self.rules().victims(self.position).iter().next();
        turn.shot().is_none()
            && victim.is_some_and(|victim| self.check(turn.shooting(victim)).is_ok())
    }

    /// Ends the game as people did, before the rules would.
    pub(crate) fn end_early(&mut self, outcome: Outcome) {
        self.outcome = Some(outcome);
    }

    /// Ends the game as abandoned, unless it is over.
    pub(crate) fn break_off(&mut self) {
        self.outcome.get_or_insert(Outcome::ABANDONED);
    }

    /// Ends the game as a loss for the side to move.
    pub(crate) fn forfeit(&mut self, ending: Ending) {
        self.outcome = Some(Outcome { winner: Some(!self.position.side_to_move()), ending });
    }

    /// Plays a turn that is known to be legal.
    #[inline(always)]
    pub(crate) fn play_legal(&mut self, turn: Turn) {
        tested_assert!(self.outcome.is_none() && self.rules().allows(self.position, turn));
        if turn.is_quiet() {
            self.seen.add(self.position);
            self.recent.push(self.position);
        } else {
            self.recent.clear();
        }
        self.turns.push(turn);
        self.position = self.rules().after(self.position, turn);
        self.judge();
    }

    /// Lets `play` add up to `most` legal turns, and judges only where it stops. The rules must have no bans or extra turns.
    #[inline(always)]
    pub(crate) fn play_stretch(
        &mut self,
        most: usize,
        play: impl FnOnce(&mut Stretch) -> Option<()>,
    ) {
        let end = self.turns.len().saturating_add(most).min(self.rules().turn_limit as usize);
        let turns = std::mem::take(&mut self.turns);
        let mut stretch = Stretch {
            position: self.position,
            turns,
            end,
            quiet: self.recent.len(),
            seen: &mut self.seen,
        };
        play(&mut stretch);
        let Stretch { mut position, turns, quiet, .. } = stretch;
        (self.position, self.turns) = (position, turns);
        self.recent.resize(quiet, position);
        for (earlier, &turn) in self.recent.iter_mut().rev().zip(self.turns.iter().rev()) {
            position = position.before_quiet(turn);
            *earlier = position;
        }
        self.judge();
    }

    #[inline(always)]
    fn judge(&mut self) {
        self.outcome = match self.rules().ending(self.position) {
            None => self.draw().map(|ending| Outcome { winner: None, ending }),
            shown => shown,
        };
    }

    /// The draw that the history calls for, if any.
    #[inline(always)]
    fn draw(&self) -> Option<Ending> {
        let (rules, position) = (self.rules(), self.position);
        if self.seen.may_have_two(position)
            && rules.repetition
            && self.recent.iter().filter(|&&earlier| earlier == position).count() >= 2
        {
            Some(Ending::Repetition)
        } else if self.recent.len() >= self.quiet_limit() {
            let is_three = self.recent.len() >= rules.three_piece_limit_at(position);
            Some(if is_three { Ending::ThreePieceLimit } else { Ending::QuietLimit })
        } else {
            (self.turns.len() >= rules.turn_limit as usize).then_some(Ending::TurnLimit)
        }
    }

    #[inline(always)]
    fn quiet_limit(&self) -> usize {
        self.rules().quiet_limit_at(self.position)
    }
}

const HASH_BITS: u32 = 11;

/// At least how often positions with each hash have occurred, which spares most looks for a repetition.
#[derive(Clone, Copy, Debug)]
struct SeenPositions([u8; 1 << HASH_BITS]);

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

/// Turns that are played in a hurry, with no more bookkeeping than tells when to call the referee.
/// Each method that plays gives `None` if the game may have ended, or the stretch is full.
pub struct Stretch<'a> {
    pub position: Position,
    turns: Vec<Turn>,
    /// The most that `turns` may hold.
    end: usize,
    /// The turns since the last placement or shot.
    quiet: usize,
    seen: &'a mut SeenPositions,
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
