//! The games of a PGN file that cannot be read. Each is named, and spoils no other.

use std::path::Path;

use super::row::GameRow;
use crate::base::error::{Error, Locate, Result};
use crate::render::table::counted_with;

const MOST_NAMED: usize = 10;

#[derive(Default)]
pub struct LeftOut {
    first: Vec<Error>,
    count: u64,
    has_good_game: bool,
}

impl LeftOut {
    /// A bad row of a table is an error, as it may be a sign that all its columns are misread.
    pub fn unless_bad<T>(
        &mut self,
        path: &Path,
        row: &GameRow,
        read: Result<T>,
    ) -> Result<Option<T>> {
        match read.at(format_args!("{}:{}", path.display(), row.line)) {
            Err(fault @ Error::Input(_)) if row.is_pgn => {
                self.count += 1;
                self.first.extend((self.first.len() < MOST_NAMED).then_some(fault));
                Ok(None)
            }
            read => read.inspect(|_| self.has_good_game = true).map(Some),
        }
    }

    /// Where every game is bad, the first one's fault is an error.
    pub fn notes(mut self) -> Result<Vec<String>> {
        if !self.has_good_game && !self.first.is_empty() {
            return Err(self.first.swap_remove(0));
        }
        let more = self.count - self.first.len() as u64;
        let verbs = ["cannot be read, and is left out", "cannot be read, and are left out"];
        let more = (more > 0).then(|| counted_with(more, "more game", verbs));
        let named = self.first.iter().map(|fault| format!("{fault}. This game is left out"));
        Ok(named.chain(more).collect())
    }
}
