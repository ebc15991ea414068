//! Which rules the fast path covers. The generator, the horizon and the refutations each state some
//! rules again in their own terms, so a new rule takes the plain path until all have learnt it.

use crate::game::{Blocked, Board, FullBoard, MillReward, Protection, Rules};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    Whole,
    /// A blocked side plays on, or a mill may find no victim, so no turn is pruned by a refutation.
    WithoutPruning,
    /// Besides, a ban can take a shot or the last slide away, so no shot is taken for granted.
    WithBans,
}

impl Coverage {
    /// `None` for the plain path.
    #[rustfmt::skip]
    pub fn of(rules: &Rules) -> Option<Self> {
        use {Blocked::{Loses, Passes}, Protection::{Always, None as Never, UnlessAll}};
        let (ban_return, blocked, protection) = match *rules {
            Rules { board: Board { additions: Some(_), .. }, .. } => return None,
            Rules { mill: MillReward::PlaysAgain, .. } => return None,
            Rules {
                board: Board { points: _, squares: _, additions: None }, mill: MillReward::Shoots,
                full_board: FullBoard::Draw | FullBoard::FirstLoses,
                pieces: _, fly_at: _, slide_early: _, protection, blocked, ban_return,
                // The search knows nothing of a game's history.
                repetition: _, three_piece_limit: _, quiet_limit: _, turn_limit: _,
            } => (ban_return, blocked, protection),
        };
        match (ban_return, blocked, protection) {
            (false, Loses, UnlessAll | Never) => Some(Self::Whole),
            (false, Loses | Passes, UnlessAll | Always | Never) => Some(Self::WithoutPruning),
            (true, Loses | Passes, UnlessAll | Always | Never) => Some(Self::WithBans),
        }
    }
}
