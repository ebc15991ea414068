//! The rules as data, and the options that change them.

use super::board::Board;
use crate::base::check::tested_assert;
use crate::base::input::{Setting, Settings, boolean, named, setting, whole};

/// The longest game that the rules can allow, which bounds the memory of one game.
pub const LONGEST_GAME: u32 = 100_000;

/// Everything that sets one mill game apart from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub board: Board,
    pub pieces: u32,
    pub fly_at: u32,
    pub protection: Protection,
    pub full_board: FullBoard,
    pub blocked: Blocked,
    /// A player with pieces in hand may slide instead of placing.
    pub slide_early: bool,
    /// A piece that went from one mill into another may not go straight back into a mill.
    pub ban_return: bool,
    pub repetition: bool,
    pub three_piece_limit: u32,
    pub quiet_limit: u32,
    pub turn_limit: u32,
    pub mill: MillReward,
}

/// When a piece in a mill is safe from a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protection {
    UnlessAll,
    Always,
    None,
}
named!(Protection, "value": "unless-all" => UnlessAll, "always" => Always, "none" => None);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FullBoard {
    Draw,
    FirstLoses,
}
named!(FullBoard, "value": "draw" => Draw, "first-loses" => FirstLoses);

/// What becomes of a side that cannot move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blocked {
    Loses,
    Passes,
}
named!(Blocked, "value": "loses" => Loses, "passes" => Passes);

/// What a mill earns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MillReward {
    Shoots,
    /// Another turn, and a shot too unless a placement made it.
    PlaysAgain,
}
named!(MillReward, "value": "shoots" => Shoots, "plays-again" => PlaysAgain);

impl Rules {
    /// Whether the board has only its squares, and no mill earns another turn.
    #[inline(always)]
    pub fn are_classic(&self) -> bool {
        self.board.additions.is_none() && self.mill == MillReward::Shoots
    }

    /// Rules that are known to be classic, in a form that lets the compiler drop the tests for it.
    #[inline(always)]
    pub fn as_classic(&self) -> Self {
        tested_assert!(self.are_classic());
        Self { board: Board { additions: None, ..self.board }, mill: MillReward::Shoots, ..*self }
    }
}

impl Settings for Rules {
    const KIND: &'static str = "rule option";
    const SETTINGS: &'static [Setting<Self>] = &[
        Setting {
            key: "diagonals",
            get: |rules| rules.board.diagonals(),
            set: |rules, text| rules.board.set_diagonals(text),
        },
        setting!(pieces, |text| whole(text, 3..=12)),
        setting!(fly_at, |text| whole(text, 0..=12)),
        setting!(protection),
        setting!(full_board),
        setting!(blocked),
        setting!(slide_early, boolean),
        setting!(ban_return, boolean),
        setting!(repetition, boolean),
        setting!(three_piece_limit, |text| whole(text, 0..=LONGEST_GAME)),
        setting!(quiet_limit, |text| whole(text, 0..=LONGEST_GAME)),
        setting!(turn_limit, |text| whole(text, 1..=LONGEST_GAME)),
        setting!(mill),
        Setting {
            key: "centre",
            get: |rules| rules.board.centre(),
            set: |rules, text| rules.board.set_centre(text),
        },
    ];
}
