//! Adding the games of all tables to one file, and holding on to those that it will not take yet.

use std::collections::VecDeque;

use crate::error::{Error, Result};
use crate::play::entry::LogEntry;
use crate::play::logbook::Logbook;

pub struct Scribe {
    book: Logbook,
    unsaved: VecDeque<LogEntry>,
}

impl Scribe {
    pub fn new(book: Logbook) -> Self {
        Self { book, unsaved: VecDeque::new() }
    }

    pub(super) fn save(&mut self, entry: LogEntry) -> Result<()> {
        self.unsaved.push_back(entry);
        self.catch_up().map_err(|error| {
            let entry = self.unsaved.back().expect("it is the last to be saved");
            Error::Failed(format!("{error}. This game waits to be saved: {entry}"))
        })
    }

    /// A spreadsheet may have had the file locked, or the disk been full.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        while let Some(entry) = self.unsaved.front() {
            self.book.append(entry)?;
            self.unsaved.pop_front();
        }
        Ok(())
    }
}
