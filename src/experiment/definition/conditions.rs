//! How games are refereed and recorded, beyond the rules.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::fields::Fields;
use super::keys;
use crate::base::error::Result;
use crate::base::input::Sources;
use crate::engine::Clock;
use crate::game::{Game, Side, Winner};
use crate::solve::Tablebase;

#[derive(Clone, Default)]
pub struct Conditions {
    /// Of `a` and of `b`.
    pub clocks: [Option<Clock>; 2],
    /// By how much a turn may overstep the time that is left.
    pub margin: Duration,
    pub adjudicator: Option<Arc<Adjudicator>>,
    /// Each game has new processes.
    pub restarts_programs: bool,
    /// The time, nodes and score of each turn are kept.
    pub notes_turns: bool,
    /// The logs of programs are kept also where they do not forfeit.
    pub keeps_logs: bool,
}

/// Ends a game at its true value as soon as the tables reach it.
pub struct Adjudicator {
    pub tables: Tablebase,
    /// It waits until both sides together have no more, on the board and in hand.
    most_pieces: Option<u32>,
}

impl Adjudicator {
    pub fn winner(&self, game: &Game) -> Result<Option<Winner>> {
        let position = game.position();
        let hands = position.hand(Side::First) + position.hand(Side::Second);
        if self.most_pieces.is_some_and(|most| position.occupied().len() + hands > most) {
            return Ok(None);
        }
        self.tables.winner(game)
    }
}

impl Conditions {
    pub fn read(fields: &Fields, sources: &Sources) -> Result<Self> {
        fields.require_for(keys::ADJUDICATE, &[keys::ADJUDICATE_PIECES.name])?;
        fields.exclude(keys::ENGINES, keys::A_CLOCK.name)?;
        fields.exclude(keys::ENGINES, keys::B_CLOCK.name)?;
        let both = fields.read(keys::CLOCK)?;
        let margin = fields.read(keys::TIME_MARGIN_MS)?;
        let most_pieces = fields.read(keys::ADJUDICATE_PIECES)?;
        Ok(Self {
            clocks: [fields.read(keys::A_CLOCK)?.or(both), fields.read(keys::B_CLOCK)?.or(both)],
            margin: Duration::from_millis(margin.unwrap_or(0)),
            adjudicator: fields.one(keys::ADJUDICATE, |name| {
                let tables = Tablebase::open_whole(&sources.locate(name))?;
                Ok(Arc::new(Adjudicator { tables, most_pieces }))
            })?,
            restarts_programs: fields.read(keys::RESTART_PROGRAMS)?.unwrap_or(false),
            notes_turns: fields.read(keys::TURNS)?.unwrap_or(false),
            keeps_logs: fields.read(keys::LOG)?.unwrap_or(false),
        })
    }

    pub fn are_plain(&self) -> bool {
        self.clocks == [None; 2] && self.adjudicator.is_none() && !self.notes_turns
    }

    /// Those that can change a result.
    pub fn refereeing(&self) -> Refereeing {
        let [a, b] = self.clocks.map(|clock| clock.map(|clock| clock.to_string()));
        let (clock, a_clock, b_clock) = if a == b { (a, None, None) } else { (None, a, b) };
        Refereeing {
            clock,
            a_clock,
            b_clock,
            time_margin_ms: Some(self.margin.as_millis() as u64).filter(|&ms| ms > 0),
            adjudicator: self.adjudicator.as_ref().map(|it| it.tables.name()),
            adjudicate_pieces: self.adjudicator.as_ref().and_then(|it| it.most_pieces),
            restart_programs: self.restarts_programs,
        }
    }
}

/// Whatever can change a game besides the rules and the engines, as plain data for the manifest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Refereeing {
    /// Where both engines have the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub a_clock: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub b_clock: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_margin_ms: Option<u64>,
    /// The tables that end games, by their content.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjudicator: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjudicate_pieces: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub restart_programs: bool,
}

impl Refereeing {
    /// By their keys in an experiment. The order is released, as cells are hashed from it.
    pub fn settings(&self) -> [(&'static str, Option<String>); 7] {
        let Self {
            clock,
            a_clock,
            b_clock,
            time_margin_ms,
            adjudicator,
            adjudicate_pieces,
            restart_programs,
        } = self.clone();
        [
            (keys::CLOCK.name, clock),
            (keys::A_CLOCK.name, a_clock),
            (keys::B_CLOCK.name, b_clock),
            (keys::TIME_MARGIN_MS.name, time_margin_ms.map(|ms| ms.to_string())),
            (keys::ADJUDICATE, adjudicator),
            (keys::ADJUDICATE_PIECES.name, adjudicate_pieces.map(|pieces| pieces.to_string())),
            (keys::RESTART_PROGRAMS.name, restart_programs.then(|| "true".into())),
        ]
    }

    /// Those that are set, each as `key=value`.
    pub fn given(&self) -> impl Iterator<Item = String> + use<> {
        self.settings().into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?)))
    }

    pub fn has_a_clock(&self) -> bool {
        self.clock.is_some() || self.a_clock.is_some() || self.b_clock.is_some()
    }
}
