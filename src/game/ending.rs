//! How a game ends.

use std::fmt;

use super::position::Side;
use crate::base::error::Result;
use crate::base::input::{Named, named};

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Ending {
    /// The side to move has fewer than three pieces.
    TwoPieces,
    /// No point is empty.
    FullBoard,
    /// The side to move has no legal turn.
    Blocked,
    /// The position has occurred for the third time.
    Repetition,
    /// Too many turns passed without a shot while a side had three pieces.
    ThreePieceLimit,
    /// Too many turns passed without a shot or a placement.
    QuietLimit,
    /// The game reached its greatest length.
    TurnLimit,
    /// The side to move offered a turn that the rules do not allow.
    IllegalMove,
    /// The side to move's engine stopped working.
    Crash,
    /// The side to move's engine did not answer in time.
    Timeout,
    /// A person gave up.
    Resign,
    /// Two people agreed on a draw.
    Agreement,
    /// The game was broken off.
    Abandoned,
    /// Solved tables gave the result.
    Adjudicated,
    /// The side to move's engine held the game to be over, as it plays by other rules.
    RulesDiffer,
}
named!(Ending, "ending":
    "two-pieces" => TwoPieces, "full-board" => FullBoard, "blocked" => Blocked,
    "repetition" => Repetition, "three-piece-limit" => ThreePieceLimit, "quiet-limit" => QuietLimit,
    "turn-limit" => TurnLimit, "illegal-move" => IllegalMove, "crash" => Crash,
    "timeout" => Timeout, "resign" => Resign, "agreement" => Agreement, "abandoned" => Abandoned,
    "adjudicated" => Adjudicated, "rules-differ" => RulesDiffer,
);

impl Ending {
    /// Whether an engine lost by its own failure, and not by the rules.
    pub(crate) fn is_forfeit(self) -> bool {
        matches!(self, Self::IllegalMove | Self::Crash | Self::Timeout | Self::RulesDiffer)
    }

    /// Whether people or tables ended the game before the rules did.
    pub(crate) fn is_early(self) -> bool {
        matches!(self, Self::Resign | Self::Agreement | Self::Abandoned | Self::Adjudicated)
    }

    pub(crate) fn is_by_the_rules(self) -> bool {
        !self.is_forfeit() && !self.is_early()
    }

    /// Reads a name, also with `_` or a space for its hyphens, or in the words that people use.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        if let Some(ending) = Self::all().find(|ending| ending.name() == text) {
            return Ok(ending);
        }
        match &*text.to_lowercase().replace(['_', ' '], "-") {
            "resigned" | "resigns" | "resignation" => Ok(Self::Resign),
            "agreed" | "agreed-draw" | "draw-agreed" => Ok(Self::Agreement),
            "unfinished" | "unterminated" | "broken-off" | "aborted" => Ok(Self::Abandoned),
            _ => Self::from_name(&text.replace(['_', ' '], "-")),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Who won a game, and why it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Side>,
    /// Why the game ended.
    pub ending: Ending,
}

impl Outcome {
    pub(crate) const ABANDONED: Self = Self { winner: None, ending: Ending::Abandoned };

    pub(crate) fn resigned_by(loser: Side) -> Self {
        Self { winner: Some(!loser), ending: Ending::Resign }
    }

    /// 1 if a side has won, -1 if it has lost, and else 0.
    #[inline(always)]
    pub(crate) fn sign_for(self, side: Side) -> i32 {
        self.winner.map_or(0, |winner| if winner == side { 1 } else { -1 })
    }

    /// Such a game has no result, not even a draw.
    pub(crate) fn is_abandoned(self) -> bool {
        self == Self::ABANDONED
    }

    /// `first`, `second` or `draw`.
    pub fn result(self) -> &'static str {
        self.winner.map_or("draw", Side::name)
    }
}
