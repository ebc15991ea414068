//! What is measured on judged games.

use serde::{Deserialize, Serialize};

use super::course::{CourseMetric, Milestone};
use crate::base::error::{Error, Result};
use crate::base::input::{Named, choose, named, serde_by_name};
use crate::game::{Ending, GamePhase};
use crate::render::table::Unit;
use crate::stats::Quantity;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    Review(ReviewMetric),
    Blunder(BlunderMetric),
    Course(Milestone),
}

/// One phase, or the whole game.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span(pub Option<GamePhase>);

impl Span {
    pub const WHOLE: Self = Self(None);
}

impl Named for Span {
    const KIND: &'static str = "phase";
    const NAMES: &'static [(&'static str, Self)] = &[
        ("all", Self::WHOLE),
        ("placing", Self(Some(GamePhase::Placing))),
        ("sliding", Self(Some(GamePhase::Sliding))),
        ("flying", Self(Some(GamePhase::Flying))),
    ];
}
serde_by_name!(Span);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum ReviewMetric {
    #[default]
    Lost,
    Mistakes,
    Decided,
    DecidingTurn,
    LostFromOpening,
    LostBy(Ending),
}

impl ReviewMetric {
    pub const FIXED: [(&str, Self); 5] = [
        ("lost", Self::Lost),
        ("mistakes_per_turn", Self::Mistakes),
        ("deciding_mistake", Self::Decided),
        ("deciding_turn", Self::DecidingTurn),
        ("lost_from_opening", Self::LostFromOpening),
    ];
}

impl From<ReviewMetric> for String {
    fn from(metric: ReviewMetric) -> Self {
        match metric {
            ReviewMetric::LostBy(ending) => format!("lost_by_{}", ending.name().replace('-', "_")),
            _ => ReviewMetric::FIXED.iter().filter(|it| it.1 == metric).map(|it| it.0).collect(),
        }
    }
}

impl TryFrom<String> for ReviewMetric {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        match name.strip_prefix("lost_by_") {
            Some(ending) => Ending::parse(ending).map(Self::LostBy),
            None => choose("metric", &name, &Self::FIXED).copied(),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BlunderMetric {
    #[default]
    WinThrown,
    DrawThrown,
    TrueFirstWin,
    TrueDraw,
    TrueSecondWin,
    WrongResult,
}
named!(BlunderMetric, "metric":
    "win_thrown" => WinThrown, "draw_thrown" => DrawThrown, "true_first_win" => TrueFirstWin,
    "true_draw" => TrueDraw, "true_second_win" => TrueSecondWin, "wrong_result" => WrongResult,
);
serde_by_name!(BlunderMetric);

/// What there can be to throw away.
pub const STAKES: [BlunderMetric; 2] = [BlunderMetric::WinThrown, BlunderMetric::DrawThrown];

impl BlunderMetric {
    /// The others are about the openings.
    pub const OF_ENGINES: [Self; 3] = [Self::WinThrown, Self::DrawThrown, Self::WrongResult];
    pub const OF_GAMES: [Self; 4] =
        [Self::TrueFirstWin, Self::TrueDraw, Self::TrueSecondWin, Self::WrongResult];
}

/// That of any metric of judged games, by its name in a table.
pub fn unit_of_metric(name: &str) -> Option<Unit> {
    let of_review =
        ReviewMetric::try_from(name.to_owned()).map(|it| it != ReviewMetric::DecidingTurn);
    let of_course = || CourseMetric::from_name(name).map(|it| it.quantity() == Quantity::Rate);
    let is_share = of_review
        .or_else(|_| of_course())
        .or_else(|_| BlunderMetric::from_name(name).map(|_| true));
    is_share.ok().map(|is_share| if is_share { Unit::Percent } else { Unit::Plain })
}
