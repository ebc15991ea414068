//! What the rules allow in a position, and where a turn leads.

use arrayvec::ArrayVec;

use super::ending::{Ending, Outcome};
use super::point::points_of;
use super::position::{Army, Position, Side};
use super::rules::{FullBoard, Protection, Rules};
use super::turn::Turn;

/// No position has more turns than eight flying pieces × eight empty points × eight victims.
pub const MOST_TURNS: usize = 512;

impl Rules {
    pub fn start(&self) -> Position {
        Position::new([0; 2], [self.pieces; 2], Side::First)
    }

    #[inline(always)]
    pub fn empty(&self, position: Position) -> u32 {
        self.board.points & !position.occupied()
    }

    #[inline(always)]
    pub(crate) fn flies(&self, army: Army) -> bool {
        army.hand() == 0 && army.pieces().count_ones() <= self.fly_at
    }

    /// Whether a side that does not fly may slide.
    #[inline(always)]
    pub(crate) fn slides(&self, army: Army) -> bool {
        army.hand() == 0 || self.slide_early
    }

    /// The enemy pieces that a mill may shoot.
    #[inline(always)]
    pub fn victims(&self, position: Position) -> u32 {
        let enemy = position.opponent.pieces();
        let exposed = enemy & !self.board.in_mills(enemy);
        match self.protection {
            Protection::None => enemy,
            Protection::UnlessAll if exposed == 0 => enemy,
            _ => exposed,
        }
    }

    #[inline(always)]
    pub fn makes_mill(&self, position: Position, turn: Turn) -> bool {
        let [from, to, _] = turn.bits();
        self.board.mill_points(position.mover.pieces() & !from) & to != 0
    }

    /// Whether the ban on going straight back forbids this move.
    #[inline(always)]
    pub fn is_banned(&self, position: Position, turn: Turn) -> bool {
        let [from, to, _] = turn.bits();
        from | to == position.mover.ban() && self.makes_mill(position, turn)
    }

    /// Visits each move onto one of the empty points `targets`, shots left out.
    #[inline(always)]
    fn each_move(&self, position: Position, targets: u32, mut visit: impl FnMut(Turn)) {
        let mover = position.mover;
        if mover.hand() > 0 {
            for to in points_of(targets) {
                visit(Turn::place(to));
            }
        }
        if self.flies(mover) {
            for from in points_of(mover.pieces()) {
                for to in points_of(targets) {
                    visit(Turn::shift(from, to));
                }
            }
        } else if self.slides(mover) {
            let mut edges = self.board.open_edges(mover.pieces(), targets);
            while edges != 0 {
                visit(Turn::along(edges.trailing_zeros(), mover.pieces()));
                edges &= edges - 1;
            }
        }
    }

    /// The empty points where the mover can make a mill, were no move banned.
    #[inline(always)]
    pub fn mill_targets(&self, position: Position) -> u32 {
        let mover = position.mover;
        let anywhere = mover.hand() > 0 || self.flies(mover);
        let points = match anywhere {
            true => self.board.mill_points(mover.pieces()),
            false => self.board.mill_points_in_reach(mover.pieces()),
        };
        points & self.empty(position)
    }

    /// Visits each legal turn onto `targets`, in a position that has not ended.
    #[inline(always)]
    pub fn each_turn_onto(&self, position: Position, targets: u32, mut visit: impl FnMut(Turn)) {
        let mill_targets = self.mill_targets(position) & targets;
        if mill_targets != 0 {
            let victims = self.victims(position);
            self.each_move(
                position,
                mill_targets,
                #[inline(always)]
                |turn| {
                    if self.is_banned(position, turn) {
                        return;
                    }
                    if victims == 0 || !self.makes_mill(position, turn) {
                        return visit(turn);
                    }
                    for victim in points_of(victims) {
                        visit(turn.shooting(victim));
                    }
                },
            );
        }
        self.each_move(position, targets & !mill_targets, visit);
    }

    /// The legal turns of a position that has not ended, in no promised order.
    #[inline(always)]
    pub fn turns(&self, position: Position) -> ArrayVec<Turn, MOST_TURNS> {
        let mut turns = ArrayVec::new();
        self.each_turn_onto(position, self.empty(position), |turn| turns.push(turn));
        turns
    }

    /// Whether a turn is legal in a position that has not ended.
    #[inline(always)]
    pub fn allows(&self, position: Position, turn: Turn) -> bool {
        let (mover, [from, to, victim]) = (position.mover, turn.bits());
        let reaches = match from {
            0 => mover.hand() > 0,
            _ if from & mover.pieces() == 0 => false,
            _ => self.flies(mover) || self.slides(mover) && self.board.neighbours(from) & to != 0,
        };
        if !reaches || to & self.empty(position) == 0 {
            return false;
        }
        if !self.makes_mill(position, turn) {
            return victim == 0;
        }
        let victims = self.victims(position);
        (victims & victim != 0 || victims | victim == 0) && !self.is_banned(position, turn)
    }

    /// The position after a legal turn.
    #[inline(always)]
    pub fn after(&self, position: Position, turn: Turn) -> Position {
        let mut next = position.after(turn);
        if self.ban_return {
            let [from, to, _] = turn.bits();
            let left_mill = self.board.in_mills(position.mover.pieces()) & from != 0;
            let banned = left_mill && self.makes_mill(position, turn);
            next.opponent = next.opponent.with_ban(if banned { from | to } else { 0 });
        }
        next
    }

    /// The ending that a position shows by itself, if any.
    #[inline(always)]
    pub fn ending(&self, position: Position) -> Option<Outcome> {
        let loss = |ending| Some(Outcome { winner: Some(!position.side_to_move()), ending });
        if position.mover.strength() < 3 {
            loss(Ending::TwoPieces)
        } else if self.empty(position) == 0 {
            let winner = (self.full_board == FullBoard::FirstLoses).then_some(Side::Second);
            Some(Outcome { winner, ending: Ending::FullBoard })
        } else if self.is_blocked(position) {
            loss(Ending::Blocked)
        } else {
            None
        }
    }

    #[inline(always)]
    fn is_blocked(&self, position: Position) -> bool {
        let mover = position.mover;
        let edges = self.board.open_edges(mover.pieces(), self.empty(position));
        let only_banned_slide = || {
            edges.is_power_of_two()
                && self.is_banned(position, Turn::along(edges.trailing_zeros(), mover.pieces()))
        };
        (edges == 0 || mover.ban() != 0 && only_banned_slide())
            && mover.hand() == 0
            && !self.flies(mover)
    }

    pub fn perft(&self, position: Position, depth: u32) -> u64 {
        if depth == 0 {
            return 1;
        }
        let mut count = 0;
        if self.ending(position).is_none() {
            self.each_turn_onto(position, self.empty(position), |turn| match depth {
                1 => count += 1,
                _ => count += self.perft(self.after(position, turn), depth - 1),
            });
        }
        count
    }
}
