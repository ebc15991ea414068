//! A finished game, boiled down to what the statistics need.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::game::{Ending, Outcome, Position, Side, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub kind: GameKind,
    /// `None`, like the other options here, where someone else's games file does not tell.
    pub turns: Option<u32>,
    /// The turn of the first shot, counted from 1. From the empty board that is the first
    /// mill, unless placing shoots nothing.
    pub first_shot: Option<u32>,
    /// A hash of the turns, to count distinct games by.
    pub fingerprint: Option<u64>,
}

/// The few-valued facts of a game, which rates are counted over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameKind {
    /// The side that engine `a` played.
    pub a_side: Side,
    pub winner: Option<Side>,
    pub ending: Option<Ending>,
    pub first_shooter: Option<Side>,
}

impl GameKind {
    /// A side's result in half points.
    pub fn points(self, side: Side) -> u64 {
        self.winner.map_or(1, |winner| 2 * u64::from(winner == side))
    }
}

impl Record {
    /// A game of which only the result is known.
    pub fn bare(a_side: Side, winner: Option<Side>, ending: Option<Ending>) -> Self {
        let kind = GameKind { a_side, winner, ending, first_shooter: None };
        Self { kind, turns: None, first_shot: None, fingerprint: None }
    }

    pub fn new(a_side: Side, outcome: Outcome, turns: &[Turn]) -> Self {
        Self::bare(a_side, outcome.winner, Some(outcome.ending)).with_turns(turns)
    }

    pub fn with_turns(self, turns: &[Turn]) -> Self {
        let first_shot = turns.iter().position(|turn| turn.shot().is_some());
        let first_shot = first_shot.map(|index| index as u32 + 1);
        self.with_digest(turns.len() as u32, first_shot, fingerprint(turns))
    }

    pub fn with_digest(self, turns: u32, first_shot: Option<u32>, fingerprint: u64) -> Self {
        let first_shooter = first_shot.map(|turn| Side::of_turn(turn as usize - 1));
        let kind = GameKind { first_shooter, ..self.kind };
        Self { kind, turns: Some(turns), first_shot, fingerprint: Some(fingerprint) }
    }

    /// A record is made as if from the empty board. The same turns from elsewhere are another
    /// game, and second may have played the first of them.
    pub fn set_up_at(self, start: Position) -> Self {
        let is_shifted = start.side_to_move() == Side::Second;
        let first_shooter = self.kind.first_shooter.map(|it| if is_shifted { !it } else { it });
        let mixed = |turns| xxh3_64_with_seed(&start.scatter().to_le_bytes(), turns);
        let kind = GameKind { first_shooter, ..self.kind };
        Self { kind, fingerprint: self.fingerprint.map(mixed), ..self }
    }
}

/// Journals store this, so it must not change.
fn fingerprint(turns: &[Turn]) -> u64 {
    turns.chunks(64).fold(0, |hash, turns| {
        let mut bytes = [[0; 4]; 64];
        for index in 0..turns.len().min(bytes.len()) {
            bytes[index] = turns[index].number().to_le_bytes();
        }
        xxh3_64_with_seed(bytes[..turns.len()].as_flattened(), hash)
    })
}
