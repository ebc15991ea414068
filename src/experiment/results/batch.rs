//! Consecutive pairs of one cell, as they travel from a worker to the scoreboard.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::Forfeit;
use crate::experiment::metrics::Record;
use crate::game::Turn;

#[derive(Default)]
pub struct Batch {
    /// Two for each pair.
    records: Vec<Record>,
    /// The turns of all games, one after another, or none if they are not kept.
    turns: Vec<Turn>,
    /// Of the few games that have any, each with its place among the records.
    details: Vec<(usize, GameDetails)>,
    /// How long they took to play.
    pub work: Duration,
    /// What went wrong with an engine.
    pub warnings: Vec<String>,
    /// Which engine cut it short and why, if that ends the run.
    pub failure: Option<(String, Forfeit)>,
}

/// Two games on one opening: `a` moves first in the first, and second in the second.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub records: &'a [Record; 2],
    /// Empty if they are not kept.
    pub turns: [&'a [Turn]; 2],
    pub details: [Option<&'a GameDetails>; 2],
}

impl Batch {
    /// Adds one game. Either every game of a batch comes with its turns, or none does.
    pub fn push(&mut self, record: Record, turns: impl IntoIterator<Item = Turn>) {
        self.records.push(record);
        self.turns.extend(turns);
    }

    /// Adds to the last game.
    pub fn add_details(&mut self, details: GameDetails) {
        self.details.push((self.records.len() - 1, details));
    }

    /// The whole pairs. A first game that never got its second is left out.
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = Pair<'_>> {
        let (mut rest, mut details) = (&self.turns[..], self.details.iter().peekable());
        let (pairs, _) = self.records.as_chunks::<2>();
        pairs.iter().enumerate().map(move |(pair, records)| {
            let mut of_game = |game: usize| details.next_if(|it| it.0 == game).map(|it| &it.1);
            let details = [of_game(2 * pair), of_game(2 * pair + 1)];
            let length = |record: &Record| record.turns.unwrap_or(0) as usize;
            let turns = records.each_ref().map(|r| rest.split_off(..length(r)).unwrap_or_default());
            Pair { records, turns, details }
        })
    }

    pub fn bytes(&self) -> usize {
        let mut bytes = size_of_val(&self.records[..]) + size_of_val(&self.turns[..]);
        for (_, GameDetails { logs, turns, .. }) in &self.details {
            bytes += logs[0].len() + logs[1].len() + size_of_val(&turns[..]);
        }
        size_of::<Self>() + bytes
    }
}

/// What is kept of a game besides its turns and its result. Journals store this as JSON.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GameDetails {
    /// Why the loser forfeited.
    pub forfeit: Option<String>,
    /// Of first and of second, if they are programs.
    pub logs: [String; 2],
    /// For each turn after the opening.
    pub turns: Vec<TurnNote>,
}

impl GameDetails {
    pub fn is_empty(&self) -> bool {
        self.forfeit.is_none() && self.logs.iter().all(String::is_empty) && self.turns.is_empty()
    }
}

/// The score, the nodes and the microseconds if they are known.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TurnNote(pub Option<f64>, pub u64, pub Option<u64>);
