//! How games are refereed and recorded, beyond the rules.

use std::sync::Arc;
use std::time::Duration;

use super::fields::Fields;
use super::refereeing::Refereeing;
use crate::base::error::Result;
use crate::base::input::{Sources, boolean, whole};
use crate::engine::Clock;
use crate::game::{Position, Side, Winner};
use crate::solve::Tablebase;

pub const REFEREEING_KEYS: [&str; 9] = [
    "clock",
    "a_clock",
    "b_clock",
    "time_margin_ms",
    "adjudicate",
    "adjudicate_pieces",
    "restart_programs",
    "turns",
    "log",
];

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
    pub fn winner(&self, position: Position) -> Result<Option<Winner>> {
        let hands = position.hand(Side::First) + position.hand(Side::Second);
        if self.most_pieces.is_some_and(|most| position.occupied().len() + hands > most) {
            return Ok(None);
        }
        self.tables.winner(position)
    }
}

impl Conditions {
    pub fn read(fields: &Fields, sources: &Sources) -> Result<Self> {
        fields.require_for("adjudicate", &["adjudicate_pieces"])?;
        fields.exclude("engines", "a_clock")?;
        fields.exclude("engines", "b_clock")?;
        let [both, a, b] = ["clock", "a_clock", "b_clock"].map(|key| fields.one(key, str::parse));
        let (both, switch) = (both?, |key| fields.one(key, boolean).map(|it| it == Some(true)));
        let margin = fields.one("time_margin_ms", |text| whole(text, 0..=86_400_000))?;
        let most_pieces = fields.one("adjudicate_pieces", |text| whole(text, 6..=24))?;
        Ok(Self {
            clocks: [a?.or(both), b?.or(both)],
            margin: Duration::from_millis(margin.unwrap_or(0)),
            adjudicator: fields.one("adjudicate", |name| {
                let tables = Tablebase::open_whole(&sources.locate(name))?;
                Ok(Arc::new(Adjudicator { tables, most_pieces }))
            })?,
            restarts_programs: switch("restart_programs")?,
            notes_turns: switch("turns")?,
            keeps_logs: switch("log")?,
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
