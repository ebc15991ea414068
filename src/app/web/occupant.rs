//! Who sits in a seat of a room.

use std::collections::VecDeque;
use std::time::Instant;

use super::computer::Level;

/// A page has only a few messages under way at a time.
const RECEIPTS_KEPT: usize = 32;

pub enum Occupant {
    Nobody,
    Person(Person),
    Computer(Level),
}

#[derive(Default)]
pub struct Person {
    pub given_name: Option<String>,
    /// Since when no page of theirs has answered.
    pub away_since: Option<Instant>,
    /// They have been away for so long that the other may end the game.
    pub is_overdue: bool,
    pub has_left: bool,
    pub wants_rematch: bool,
    pages: u32,
    /// Those of their last messages, so that one that is sent again counts once.
    receipts: VecDeque<String>,
}

impl Occupant {
    pub fn person(given_name: Option<String>) -> Self {
        Self::Person(Person { given_name, ..Person::default() })
    }

    pub fn as_person(&self) -> Option<&Person> {
        if let Self::Person(person) = self { Some(person) } else { None }
    }
}

impl Person {
    pub fn is_away(&self) -> bool {
        self.away_since.is_some()
    }

    pub fn arrive(&mut self) {
        (self.pages, self.away_since, self.is_overdue) = (self.pages + 1, None, false);
    }

    pub fn go_away(&mut self) {
        self.pages -= 1;
        self.away_since = (self.pages == 0).then(Instant::now);
    }

    /// Notes a message's receipt, and tells whether it comes for the first time.
    pub fn is_new(&mut self, receipt: &str) -> bool {
        let is_new = !self.receipts.iter().any(|known| known == receipt);
        self.receipts.extend(is_new.then(|| receipt.to_owned()));
        self.receipts.drain(..self.receipts.len().saturating_sub(RECEIPTS_KEPT));
        is_new
    }
}
