//! Consecutive pairs of one cell, as they travel from a worker to the scoreboard.

use std::time::Duration;

use crate::game::Turn;
use crate::measure::Record;

#[derive(Default)]
pub struct Batch {
    /// Two for each pair.
    records: Vec<Record>,
    /// The turns of all games, one after another, or none if they are not kept.
    turns: Vec<Turn>,
    /// How long they took to play.
    pub work: Duration,
    /// What went wrong with an engine.
    pub warnings: Vec<String>,
}

/// Two games on one opening: `a` moves first in the first, and second in the second.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub records: &'a [Record; 2],
    /// Empty if they are not kept.
    pub turns: [&'a [Turn]; 2],
}

impl Batch {
    /// Adds one game. Either every game of a batch comes with its turns, or none does.
    pub fn push(&mut self, record: Record, turns: impl IntoIterator<Item = Turn>) {
        self.records.push(record);
        self.turns.extend(turns);
    }

    /// The whole pairs. A first game that never got its second is left out.
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = Pair<'_>> {
        let mut rest = &self.turns[..];
        self.records.as_chunks().0.iter().map(move |records: &[Record; 2]| {
            let length = |record: &Record| record.turns.unwrap_or(0) as usize;
            let turns = records.each_ref().map(|r| rest.split_off(..length(r)).unwrap_or_default());
            Pair { records, turns }
        })
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.records[..]) + size_of_val(&self.turns[..])
    }
}
