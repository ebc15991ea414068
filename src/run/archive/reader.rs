//! Reading a file of games, whichever its format.

use std::io::{Cursor, Read};
use std::path::Path;

use super::pgn_games::PgnGames;
use super::row::GameRow;
use super::sheet_games::{ColumnNames, Needs, SheetGames};
use crate::base::error::{Result, bad_input};
use crate::base::input::file;
use crate::base::input::pgn::has_tags;
use crate::game::{MoveText, is_fen, parse_turns};

/// The format is told from so many first bytes.
const HEAD_BYTES: u64 = 1 << 12;

pub enum GamesReader {
    Sheet(Box<SheetGames>),
    Pgn(Box<PgnGames>),
}

impl GamesReader {
    /// Opens a file that has the two players and a result.
    pub fn of_results(path: &Path, names: &ColumnNames) -> Result<Self> {
        Self::open(path, names, Needs::Results)
    }

    /// Opens a file that has the turns of its games.
    pub fn of_moves(path: &Path) -> Result<Self> {
        Self::open(path, &ColumnNames::default(), Needs::Moves)
    }

    pub(super) fn open(path: &Path, names: &ColumnNames, needs: Needs) -> Result<Self> {
        let (name, mut source, mut head) =
            (path.display().to_string(), file::open(path)?, Vec::new());
        let read = source.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
        read.map_err(|cause| bad_input!("cannot read {name}: {cause}"))?;
        let is_pgn =
            !head.contains(&0) && is_pgn(&String::from_utf8_lossy(&head), &name.to_lowercase());
        let source: Box<dyn Read> = Box::new(Cursor::new(head).chain(source));
        Ok(match is_pgn {
            true => Self::Pgn(PgnGames::new(source, &name).into()),
            false => Self::Sheet(SheetGames::open(source, &name, names, needs)?.into()),
        })
    }

    pub fn next_game(&mut self) -> Result<Option<GameRow<'_>>> {
        match self {
            Self::Sheet(games) => games.next_game(),
            Self::Pgn(games) => games.next_game(),
        }
    }

    /// The names and values of the last game's other columns or tags.
    pub(super) fn other_fields(&self) -> Vec<(String, String)> {
        match self {
            Self::Sheet(games) => games.other_fields(),
            Self::Pgn(games) => games.other_fields(),
        }
    }

    /// How many turns of the last game were not the players' own, as our own files tell.
    pub fn opening_length(&self) -> usize {
        let opening = self.other_fields().into_iter().find(|(name, _)| name == "opening");
        opening.and_then(|(_, turns)| parse_turns(&turns).ok()).map_or(0, |turns| turns.len())
    }

    /// What was guessed or passed over so far, which the user should know of.
    pub fn note(&self) -> Option<String> {
        match self {
            Self::Sheet(games) => games.note.clone(),
            Self::Pgn(games) => games.note.clone(),
        }
    }
}

/// Goes by the content, as PlayOK's games are saved as `.txt`. A table may hold PGN in a column.
fn is_pgn(head: &str, name: &str) -> bool {
    let is_named = |ending: &str| name.trim_end_matches(".gz").ends_with(ending);
    let first_line = head.trim_start().split(['\n', '\r']).next().unwrap_or_default();
    let is_game =
        is_fen(first_line) || first_line.starts_with("1.") && MoveText::parse(first_line).is_ok();
    let is_header = first_line.contains([',', '\t']) && first_line.to_lowercase().contains("moves");
    is_game
        || has_tags(first_line)
        || !is_header && (is_named(".pgn") || has_tags(head) && !is_named(".csv"))
}
