//! What is kept of a game besides its turns and its result.

use serde::{Deserialize, Serialize};

/// Journals store this as JSON.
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
