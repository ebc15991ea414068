//! One caveat.

use serde::{Deserialize, Serialize};

use crate::base::input::{named, serde_by_name};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caveat {
    pub kind: CaveatKind,
    pub severity: Severity,
    /// `None` if it is about the whole run.
    pub cell: Option<String>,
    /// Who forfeited if it is one engine, or who is timed.
    pub engine: Option<String>,
    /// Those that are of this kind, or that are distinct.
    pub games: Option<u64>,
    /// Those that are distinct, where variety is judged by pairs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pairs: Option<u64>,
    /// All the games of its cell.
    pub total: Option<u64>,
    pub text: String,
    /// Manifests have no key for it.
    #[serde(skip)]
    pub cause: Option<CaveatCause>,
}

/// What the games that were not played, or that all have one start, owe that to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CaveatCause {
    Tables,
    EmptyBoard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaveatKind {
    Refereeing,
    Test,
    /// Two runs that are compared differ in more than an engine.
    Settings,
    Forfeits,
    /// Games were over before an engine had played a turn.
    Unplayed,
    Adjudicated,
    /// Another engine played where the tables of `perfect` did not reach.
    Fallback,
    NoRandomness,
    FewDistinct,
    /// Engines were compared from one position.
    OneStart,
    EstimatedDistinct,
    TurnLimit,
    GameCap,
    ReusedList,
    /// The best of several settings owes part of its score to luck.
    Picked,
    /// A rated engine searches for a time.
    Timed,
    /// A rating that is compared with another is known only by a bound.
    BeyondLadder,
    Rough,
}
named!(CaveatKind, "kind of caveat":
    "refereeing" => Refereeing, "test" => Test, "settings" => Settings, "forfeits" => Forfeits,
    "unplayed" => Unplayed, "adjudicated" => Adjudicated, "fallback" => Fallback, "no-randomness" => NoRandomness,
    "few-distinct" => FewDistinct, "one-start" => OneStart,
    "estimated-distinct" => EstimatedDistinct,
    "turn-limit" => TurnLimit, "game-cap" => GameCap, "reused-list" => ReusedList, "picked" => Picked,
    "timed" => Timed, "beyond-ladder" => BeyondLadder, "rough" => Rough,
);
serde_by_name!(CaveatKind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Note,
    Warning,
    /// It could overturn a verdict, and so stands in that verdict's sentence.
    Serious,
}

impl Caveat {
    pub fn new(kind: CaveatKind, severity: Severity, text: impl Into<String>) -> Self {
        Self {
            kind,
            severity,
            cell: None,
            engine: None,
            games: None,
            pairs: None,
            total: None,
            text: text.into(),
            cause: None,
        }
    }

    /// A stored caveat tells its cause only by these words, which its text must therefore keep.
    pub(super) fn with_stored_cause(self) -> Self {
        let (cause, words) = match self.kind {
            CaveatKind::Unplayed => (CaveatCause::Tables, "adjudicated"),
            CaveatKind::OneStart => (CaveatCause::EmptyBoard, "from the empty board"),
            _ => return self,
        };
        Self { cause: self.text.contains(words).then_some(cause), ..self }
    }

    /// Whether results were decided by something other than the engines' play. No interval or
    /// method allows for that, so it bears on every measure of its cell.
    pub fn spoils_results(&self) -> bool {
        matches!(self.kind, CaveatKind::Forfeits | CaveatKind::Unplayed | CaveatKind::Adjudicated)
    }

    /// Whether a lead may not be the engine's own, or not hold on other openings.
    pub fn limits_a_comparison(&self) -> bool {
        matches!(self.kind, CaveatKind::OneStart | CaveatKind::FewDistinct | CaveatKind::Fallback)
    }

    /// Whether the games repeat so much that they say little of other games.
    pub fn is_about_repeats(&self) -> bool {
        matches!(self.kind, CaveatKind::NoRandomness | CaveatKind::FewDistinct)
            && self.severity == Severity::Serious
    }

    /// Whether games were lost, or over, without being played out by the engines.
    pub fn is_about_unplayed_games(&self) -> bool {
        matches!(self.kind, CaveatKind::Forfeits | CaveatKind::Unplayed)
    }
}
