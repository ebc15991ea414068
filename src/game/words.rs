//! Rules, endings and illegal turns in words, for the terminal and the printed sheet.

use super::ending::{Ending, Outcome};
use super::point_set::PointSet;
use super::position::{Position, Side};
use super::rules::{Blocked, FullBoard, MillReward, Protection, Rules};
use super::turn::Turn;
use super::variant::Variant;
use crate::base::input::Named;

impl Outcome {
    /// Why the game ended.
    pub(crate) fn reason(self) -> String {
        self.reason_naming([Side::First.name(), Side::Second.name()])
    }

    /// The same, with other names for the sides.
    pub(crate) fn reason_naming(self, sides: [&str; 2]) -> String {
        let loser = self.winner.map_or("", |winner| sides[!winner as usize]);
        match self.ending {
            Ending::TwoPieces => format!("{loser} is down to two pieces"),
            Ending::Blocked if self.winner.is_none() => "neither side can move".into(),
            Ending::Blocked => format!("{loser} cannot move"),
            Ending::FullBoard => "the board is full".into(),
            Ending::Repetition => "the position has come up for the third time".into(),
            Ending::ThreePieceLimit => "too many turns passed on three pieces with no shot".into(),
            Ending::QuietLimit => "too many turns passed with no shot or placement".into(),
            Ending::TurnLimit => "the game has reached its greatest length".into(),
            Ending::Resign => format!("{loser} resigns"),
            Ending::Agreement => "both agree to it".into(),
            Ending::Abandoned => "the game is broken off".into(),
            Ending::Adjudicated => "the solved tables say so".into(),
            forfeit => format!("{loser} forfeits ({forfeit})"),
        }
    }
}

impl Variant {
    /// Its name and its rules, in lines that fit a terminal.
    pub(crate) fn rules_as_text(&self) -> String {
        let topics = self.rules.in_words().into_iter();
        let paragraph =
            |(topic, text)| format!("\n{}\n", textwrap::fill(&format!("{topic}. {text}"), 78));
        format!("{}\n{}", self.title(), topics.map(paragraph).collect::<String>())
    }
}

impl Rules {
    /// Each topic, and what the rules say about it.
    pub fn in_words(&self) -> Vec<(&'static str, String)> {
        let when =
            |applies: bool, text: &str| if applies { format!(" {text}") } else { String::new() };
        let (board, pieces) = (self.board, self.pieces);
        let lines = match (&*board.diagonals(), &*board.centre()) {
            (_, "middle") => {
                " The diagonals carry moves, but make no mills. The centre makes a mill only with the two points on either side of it."
            }
            (_, "any") => {
                " The diagonals carry moves, but make no mills. Any three points in a row that include the centre are a mill."
            }
            _ if board.points != PointSet::SQUARES => {
                " The lines between the squares are too short for a mill."
            }
            ("true", _) => " The diagonals count too.",
            ("moves-only", _) => " The diagonals carry moves, but make no mills.",
            _ => "",
        };
        let (whose_hand, reward) = match self.mill {
            MillReward::Shoots => (
                "your hand is",
                "When your move makes a mill, take one enemy piece off the board for good. Two mills at once shoot one.",
            ),
            MillReward::PlaysAgain => (
                if self.slide_early { "your hand is" } else { "both hands are" },
                "When you place a piece that makes a mill, nothing is shot, but you play again unless it was your last in hand. When you move a piece into a mill, take one enemy piece off the board for good, and play again. Two mills at once count as one.",
            ),
        };
        let protection = match self.protection {
            Protection::UnlessAll => {
                "A piece in a mill is safe, unless all of that player's pieces on the board are in mills."
            }
            Protection::Always => {
                "A piece in a mill is always safe. If all are in mills, nothing is shot."
            }
            Protection::None => "Any piece may be shot, in a mill or not.",
        };
        let flying = match self.fly_at {
            0 => "No piece ever flies.".into(),
            count => format!(
                "With none in hand and {count} pieces or fewer, you may fly: move a piece to any empty point."
            ),
        };
        let draws = self.draws_in_words().join("; or when ");
        let blocked = match self.blocked {
            Blocked::Loses => ", or cannot move.",
            Blocked::Passes => ". If you cannot move, you pass.",
        };
        let can_lose_by_filling =
            self.can_fill_the_board() && self.full_board == FullBoard::FirstLoses;
        let filled = when(can_lose_by_filling, "If the board fills up, the first player loses.");
        let goal = format!(
            "Get three of your pieces in a row, which is a mill, to shoot the other player's pieces one by one. You lose when you have fewer than three, on the board and in hand together{blocked}{filled}"
        );
        let points = board.points.len();
        let game = format!(
            "Two players have {pieces} pieces each, and take turns on a board of {points} points that starts empty. Dark goes first."
        );
        let slide = when(self.slide_early, "You may slide a piece instead.");
        let placing = format!("While you have pieces in hand, put one on any empty point.{slide}");
        let moving = format!(
            "Once {whose_hand} empty, slide a piece along a line to the next point, if that is empty. {flying}"
        );
        let ban = when(
            self.ban_return,
            "A piece that went from one mill into another may not go straight back on your next turn if that makes a mill.",
        );
        let mills = format!(
            "Three of your pieces on one straight line are a mill.{lines} A mill may be opened and closed again.{ban}"
        );
        vec![
            ("The goal", goal),
            ("The game", game),
            ("Placing", placing),
            ("Moving", moving),
            ("Mills", mills),
            ("Shooting", format!("{reward} {protection}")),
            ("Draws", format!("The game is drawn when {draws}.")),
        ]
    }

    /// Those that most tell one game from another, but for the draws, in words that can follow "it has".
    pub(crate) fn in_brief(&self) -> String {
        let Self { board, pieces, fly_at, .. } = *self;
        let diagonals = match &*board.diagonals() {
            "true" => " with diagonals",
            "moves-only" => " with diagonals that make no mills",
            _ => "",
        };
        let flying = match fly_at {
            0 => "no piece flies".into(),
            _ => format!("a side flies once it is down to {fly_at}"),
        };
        let points = board.points.len();
        format!("{pieces} pieces a side on a board of {points} points{diagonals}, and {flying}")
    }

    fn can_fill_the_board(&self) -> bool {
        2 * self.pieces >= self.board.points.len()
    }

    /// Each can follow "the game is drawn when".
    pub(crate) fn draws_in_words(&self) -> Vec<String> {
        let draws = [
            (self.can_fill_the_board() && self.full_board == FullBoard::Draw).then(|| "the board is full".into()),
            self.repetition.then(|| "the same position comes up for the third time".into()),
            (self.three_piece_limit > 0).then(|| {
                format!("{} turns in a row pass with no shot while both hands are empty and a player has three pieces", self.three_piece_limit)
            }),
            (self.quiet_limit > 0).then(|| format!("{} turns in a row pass with no shot and no placement", self.quiet_limit)),
            Some(format!("{} turns have been played", self.turn_limit)),
        ];
        draws.into_iter().flatten().collect()
    }

    /// The rule that an illegal turn breaks. `side` is what the side to move is called.
    pub fn objection(&self, position: Position, turn: Turn, side: &str) -> String {
        let (mover, to) = (position.mover, turn.to());

        match (turn.from(), turn.shot()) {
            _ if turn == Turn::PASS && self.blocked == Blocked::Passes => {
                format!("{side} has a turn to play, and so may not pass")
            }
            _ if turn == Turn::PASS => {
                "only a side that cannot move passes, and only under blocked=passes".into()
            }
            _ if self.sits_out(position) => {
                format!("{side} must pass, as the other side plays again")
            }
            _ if self.must_pass(position) => format!("{side} cannot move, and must pass"),
            _ if !self.board.points.contains(to) => format!("this board has no point {to}"),
            (None, _) if mover.hand() == 0 => {
                format!("{side} has no piece left to place, and must move one, as in a1-a4")
            }
            (Some(_), _) if !self.slides(mover) => {
                format!("{side} must place all pieces before moving one")
            }
            (Some(from), _) if !mover.pieces().contains(from) => {
                format!("{side} has no piece on {from}")
            }
            _ if position.occupied().contains(to) => format!("{to} is occupied"),
            (Some(from), _)
                if !self.flies(mover)
                    && !self.board.neighbours(PointSet::of(from)).contains(to) =>
            {
                format!("{to} is not next to {from} along a line, and {side} may not fly")
            }
            _ if self.is_banned(position, turn) => {
                "a piece that went from one mill into another may not go straight back".into()
            }
            (_, None) => "it makes a mill, so it must shoot a piece".into(),
            _ if !self.makes_mill(position, turn) => "only a move that makes a mill shoots".into(),
            (None, _) if !self.placing_shoots() => "a mill shoots nothing while placing".into(),
            (_, Some(victim)) if !position.opponent.pieces().contains(victim) => {
                format!("there is no enemy piece on {victim}")
            }
            (_, Some(victim)) => format!("{victim} is in a mill, which protects it"),
        }
    }
}
