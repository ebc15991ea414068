//! The measures of a cell.

use std::str::FromStr;

use super::record::{GameKind, Record};
use crate::base::error::{Error, Result};
use crate::base::input::{Meaning, Named, named};
use crate::game::{Ending, Side};
use crate::render::table::{Bounds, Unit};
use crate::stats::Quantity;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Metric {
    FirstWinDecided,
    Win(Side),
    Draw,
    FirstScore,
    Ending(Ending),
    #[default]
    AScore,
    AScoreAs(Side),
    AWinDecided,
    Elo,
    NormalizedElo,
    Turns,
    FirstMillTurn,
    FirstShooterWin,
}
named!(Metric, "metric":
    "first_win_decided" => FirstWinDecided, "first_win" => Win(Side::First),
    "second_win" => Win(Side::Second), "draw" => Draw, "first_score" => FirstScore,
    "two_pieces" => Ending(Ending::TwoPieces), "full_board" => Ending(Ending::FullBoard),
    "blocked" => Ending(Ending::Blocked), "repetition" => Ending(Ending::Repetition),
    "three_piece_limit" => Ending(Ending::ThreePieceLimit),
    "quiet_limit" => Ending(Ending::QuietLimit), "turn_limit" => Ending(Ending::TurnLimit),
    "illegal_move" => Ending(Ending::IllegalMove), "crash" => Ending(Ending::Crash),
    "timeout" => Ending(Ending::Timeout), "resign" => Ending(Ending::Resign),
    "agreement" => Ending(Ending::Agreement), "abandoned" => Ending(Ending::Abandoned),
    "adjudicated" => Ending(Ending::Adjudicated), "rules_differ" => Ending(Ending::RulesDiffer),
    "a_score" => AScore, "a_score_as_first" => AScoreAs(Side::First),
    "a_score_as_second" => AScoreAs(Side::Second), "a_win_decided" => AWinDecided, "elo" => Elo,
    "normalized_elo" => NormalizedElo, "turns" => Turns, "first_mill_turn" => FirstMillTurn,
    "first_shooter_win" => FirstShooterWin,
);
crate::base::input::serde_by_name!(Metric);

impl Meaning for Metric {
    fn has_name(name: &str) -> bool {
        Self::all().any(|metric| metric.name().eq_ignore_ascii_case(name))
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_name(text)
    }
}

impl Metric {
    /// What is sampled. The Elo scales are functions of the score.
    pub fn quantity(self) -> Quantity {
        match self {
            Self::Turns | Self::FirstMillTurn => Quantity::Mean,
            Self::FirstScore | Self::AScore | Self::AScoreAs(_) => Quantity::Score,
            Self::Elo | Self::NormalizedElo => Quantity::Score,
            _ => Quantity::Rate,
        }
    }

    /// Whether its values lie between 0 and 1.
    pub fn is_share(self) -> bool {
        self.quantity() != Quantity::Mean && !matches!(self, Self::Elo | Self::NormalizedElo)
    }

    pub fn unit(self, is_difference: bool) -> Unit {
        match (self.is_share(), is_difference) {
            (true, false) => Unit::Percent,
            (true, true) => Unit::Points,
            (false, _) => Unit::Plain,
        }
    }

    pub fn is_about_a(self) -> bool {
        matches!(
            self,
            Self::AScore | Self::AScoreAs(_) | Self::AWinDecided | Self::Elo | Self::NormalizedElo
        )
    }

    pub fn is_among_decided(self) -> bool {
        matches!(self, Self::FirstWinDecided | Self::AWinDecided)
    }

    /// Its value where neither side or engine has an edge, if it has one.
    pub fn even(self) -> Option<f64> {
        match self {
            Self::Elo | Self::NormalizedElo => Some(0.0),
            _ => (self.is_among_decided() || self.quantity() == Quantity::Score).then_some(0.5),
        }
    }

    /// The metric that says of `b` what this one says of `a`, and how to turn that one's values around.
    pub fn mirrored(self) -> (Self, fn(Bounds) -> Bounds) {
        match self {
            Self::AScore | Self::AWinDecided => (self, Bounds::complement),
            Self::AScoreAs(side) => (Self::AScoreAs(!side), Bounds::complement),
            Self::Elo | Self::NormalizedElo => (self, Bounds::negated),
            _ => (self, std::convert::identity),
        }
    }

    /// What it measures, in words that can follow "the". `a` is what to call that engine.
    pub fn in_words(self, a: &str) -> String {
        match self {
            Self::FirstWinDecided => "first player's share of decided games".into(),
            Self::Win(side) => format!("{} player's share of all games", side.name()),
            Self::Draw => "share of draws".into(),
            Self::FirstScore => "first player's score".into(),
            Self::Ending(Ending::FullBoard) => "share of full boards".into(),
            Self::Ending(ending) => format!("share of games with the ending {ending}"),
            Self::AScore => format!("score of {a}"),
            Self::AScoreAs(side) => format!("score of {a} as {} player", side.name()),
            Self::AWinDecided => format!("share of decided games won by {a}"),
            Self::Elo => format!("Elo lead of {a}"),
            Self::NormalizedElo => format!("normalized Elo lead of {a}"),
            Self::Turns => "mean length in turns".into(),
            Self::FirstMillTurn => "mean turn of the first mill".into(),
            Self::FirstShooterWin => "share won by whoever shoots first".into(),
        }
    }

    /// What the games of one pair add to the top and the bottom of the metric's ratio.
    pub fn observe(self, games: &[Record]) -> (u64, u64) {
        let size = |size: Option<u32>| size.map(|size| (size.into(), 1));
        sum(games.iter().map(|game| match self {
            Self::Turns => size(game.turns),
            Self::FirstMillTurn => size(game.first_shot),
            _ => self.share_of(game.kind),
        }))
    }

    /// The same for a metric that is not a mean.
    pub(super) fn observe_kinds(self, games: impl Iterator<Item = GameKind>) -> (u64, u64) {
        sum(games.map(|game| self.share_of(game)))
    }

    /// `None` for a game that does not count towards this metric.
    fn share_of(self, game: GameKind) -> Option<(u64, u64)> {
        let rate = |happened: bool| (u64::from(happened), 1);
        let score = |side: Side| (game.points(side), 2);
        Some(match self {
            Self::FirstWinDecided => rate(game.winner? == Side::First),
            Self::Win(side) => rate(game.winner == Some(side)),
            Self::Draw => rate(game.winner.is_none()),
            Self::FirstScore => score(Side::First),
            Self::Ending(ending) => rate(game.ending == Some(ending)),
            Self::AScore | Self::Elo | Self::NormalizedElo => score(game.a_side),
            Self::AScoreAs(side) => (game.a_side == side).then(|| score(side))?,
            Self::AWinDecided => rate(game.winner? == game.a_side),
            Self::FirstShooterWin => rate(game.winner == Some(game.first_shooter?)),
            Self::Turns | Self::FirstMillTurn => return None,
        })
    }
}

fn sum(parts: impl Iterator<Item = Option<(u64, u64)>>) -> (u64, u64) {
    parts.flatten().fold((0, 0), |(x, m), part| (x + part.0, m + part.1))
}
