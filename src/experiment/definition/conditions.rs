//! How games are refereed and recorded, beyond the rules.

use std::fmt;
use std::sync::Arc;

use super::fields::Fields;
use crate::base::error::Result;
use crate::base::input::{Sources, boolean};
use crate::engine::Clock;
use crate::solve::Tablebase;

#[derive(Clone, Default)]
pub struct Conditions {
    pub clock: Option<Clock>,
    /// A game ends at its true value as soon as these reach it.
    pub adjudicator: Option<Arc<Tablebase>>,
    /// The time, nodes and score of each turn are kept.
    pub notes_turns: bool,
    /// The logs of programs are kept also where they do not forfeit.
    pub keeps_logs: bool,
}

impl Conditions {
    pub fn read(fields: &Fields, sources: &Sources) -> Result<Self> {
        Ok(Self {
            clock: fields.one("clock", str::parse)?,
            adjudicator: fields.one("adjudicate", |name| {
                Tablebase::open_whole(&sources.locate(name)).map(Arc::new)
            })?,
            notes_turns: fields.one("turns", boolean)?.unwrap_or(false),
            keeps_logs: fields.one("log", boolean)?.unwrap_or(false),
        })
    }

    pub fn are_plain(&self) -> bool {
        self.clock.is_none() && self.adjudicator.is_none() && !self.notes_turns
    }
}

/// Those that can change a result, as they add to a cell's name.
impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.clock.map_or(Ok(()), |clock| write!(f, ";clock={clock}"))?;
        self.adjudicator
            .as_ref()
            .map_or(Ok(()), |tables| write!(f, ";adjudicate={}", tables.name()))
    }
}
