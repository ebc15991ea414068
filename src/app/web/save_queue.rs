//! Adding the games of all rooms to one file, and holding on to those that it will not take yet.

use std::collections::VecDeque;

use crate::app::play::{SavedGame, SavedGames};
use crate::base::error::{Error, Result};

pub struct SaveQueue {
    file: SavedGames,
    unsaved: VecDeque<SavedGame>,
}

impl SaveQueue {
    pub fn new(file: SavedGames) -> Self {
        Self { file, unsaved: VecDeque::new() }
    }

    pub(super) fn save(&mut self, entry: SavedGame) -> Result<()> {
        self.unsaved.push_back(entry);
        self.catch_up().map_err(|error| {
            let entry = self.unsaved.back().expect("it is the last to be saved");
            Error::Failed(format!("{error}. This game waits to be saved: {entry}"))
        })
    }

    /// A spreadsheet may have had the file locked, or the disk been full.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        while let Some(entry) = self.unsaved.front() {
            self.file.append(entry)?;
            self.unsaved.pop_front();
        }
        Ok(())
    }
}
