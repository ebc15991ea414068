//! The rules that a position's value depends on, which decide whom a folder of tables serves.

use std::fmt;

use crate::base::error::{Result, bad_input};
use crate::base::input::Named;
use crate::game::{Blocked, Board, FullBoard, MillReward, Protection, Rules, Variant};
use crate::solve::index::sector::Sector;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ValueRules {
    board: Board,
    fly_at: u32,
    protection: Protection,
    full_board: FullBoard,
    blocked: Blocked,
    slide_early: bool,
    ban_return: bool,
    mill: MillReward,
    three_piece_limit: u32,
}

impl ValueRules {
    /// It names every field, so that a new rule does not compile until it is sorted in here.
    pub fn of(rules: &Rules) -> Self {
        let Rules {
            board,
            fly_at,
            protection,
            full_board,
            blocked,
            slide_early,
            ban_return,
            mill,
            three_piece_limit,
            // A position shows its own pieces, and a winner need never repeat one.
            pieces: _,
            repetition: _,
            // No tables serve a game with this one.
            quiet_limit: _,
            // It only guards against endless games.
            turn_limit: _,
        } = *rules;
        Self {
            board,
            fly_at,
            protection,
            full_board,
            blocked,
            slide_early,
            ban_return,
            mill,
            three_piece_limit,
        }
    }

    pub fn but_for_the_limit(rules: &Rules) -> Self {
        Self { three_piece_limit: 0, ..Self::of(rules) }
    }

    /// Those that one sector's values depend on.
    pub fn in_sector(rules: &Rules, sector: Sector) -> Self {
        let can_fill = sector.on_board() + sector.in_hand() >= rules.board.points.len();
        let full_board = if can_fill { rules.full_board } else { FullBoard::Draw };
        Self { full_board, ..Self::of(rules) }
    }
}

/// Stored tables carry this text, so a new rule may add to it only where it is switched on.
impl fmt::Display for ValueRules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            board,
            fly_at,
            protection,
            full_board,
            blocked,
            slide_early,
            ban_return,
            mill,
            three_piece_limit,
        } = self;
        let (points, diagonals) = (board.points.len(), board.diagonals());
        let (protection, full_board) = (protection.name(), full_board.name());
        write!(
            f,
            "points={points},diagonals={diagonals},fly_at={fly_at},protection={protection},\
             full_board={full_board},slide_early={slide_early},ban_return={ban_return}"
        )?;
        f.write_str(match blocked {
            Blocked::Loses => "",
            Blocked::Passes => ",blocked=passes",
        })?;
        f.write_str(match mill {
            MillReward::Shoots => "",
            MillReward::PlaysAgain => ",mill=plays-again",
        })?;
        if *three_piece_limit > 0 {
            write!(f, ",three_piece_limit={three_piece_limit}")?;
        }
        board.additions.map_or(Ok(()), |_| write!(f, ",centre={}", board.centre()))
    }
}

/// Whether two games differ at most in the draws by their history.
pub fn are_alike_but_for_draws(one: &Rules, other: &Rules) -> bool {
    ValueRules::but_for_the_limit(one) == ValueRules::but_for_the_limit(other)
        && one.pieces == other.pieces
}

/// Refuses a game whose true values would depend on a count that no table keeps.
pub fn check_has_true_values(variant: &Variant) -> Result<()> {
    match variant.rules.quiet_limit {
        0 => Ok(()),
        _ => Err(bad_input!(
            "{variant} has no true values, as the solver does not know quiet_limit: set it to 0"
        )),
    }
}
