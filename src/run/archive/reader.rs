//! Reading a file of games, whichever its format.

use std::io::{Cursor, Read};

use super::pgn_games::PgnGames;
use super::row::GameRow;
use super::sheet_games::{ColumnNames, Needs, SheetGames};
use crate::base::error::{Result, bad_input};
use crate::base::input::file::{self, TextFile};
use crate::base::input::pgn::has_tags;
use crate::game::{MoveText, Turn, is_fen, parse_turns};
use crate::run::store::listed_rows;

/// The format is told from so many first bytes.
const HEAD_BYTES: u64 = 1 << 12;

pub struct GamesReader {
    games: GamesIn,
    name: String,
    /// How many games it must have, if it is a run's own.
    listed: u64,
    count: u64,
}

enum GamesIn {
    Sheet(Box<SheetGames>),
    Pgn(Box<PgnGames>),
}

impl GamesReader {
    /// Opens a file that has the two players and a result.
    pub fn of_results(file: &TextFile, names: &ColumnNames) -> Result<Self> {
        Self::open(file, names, Needs::Results)
    }

    /// Opens a file that has the turns of its games.
    pub fn of_moves(file: &TextFile) -> Result<Self> {
        Self::open(file, &ColumnNames::default(), Needs::Moves)
    }

    pub(super) fn open(file: &TextFile, names: &ColumnNames, needs: Needs) -> Result<Self> {
        let name = file.path.display().to_string();
        let mut source = file::open_as(file)?;
        let head = file::head(&mut source, HEAD_BYTES, &name)?;
        let is_pgn =
            !head.contains(&0) && is_pgn(&String::from_utf8_lossy(&head), &name.to_lowercase());
        let source: Box<dyn Read> = Box::new(Cursor::new(head).chain(source));
        let games = match is_pgn {
            true => GamesIn::Pgn(PgnGames::new(source, &name).into()),
            false => GamesIn::Sheet(SheetGames::open(source, &name, names, needs)?.into()),
        };
        Ok(Self { games, name, listed: listed_rows(&file.path).unwrap_or(0), count: 0 })
    }

    pub fn next_game(&mut self) -> Result<Option<GameRow<'_>>> {
        let row = match &mut self.games {
            GamesIn::Sheet(games) => games.next_game(),
            GamesIn::Pgn(games) => games.next_game(),
        }?;
        self.count += u64::from(row.is_some());
        let (name, count, all) = (&self.name, self.count, self.listed);
        if row.is_none() && count < all {
            return Err(bad_input!(
                "{name} is cut short: it holds {count} of the run's {all} games"
            ));
        }
        Ok(row)
    }

    /// The names and values of the last game's other columns or tags.
    pub(super) fn other_fields(&self) -> Vec<(String, String)> {
        match &self.games {
            GamesIn::Sheet(games) => games.other_fields(),
            GamesIn::Pgn(games) => games.other_fields(),
        }
    }

    /// How many turns of the last game were not the players' own, as our own files tell.
    pub fn opening_length(&self) -> usize {
        let opening = self.other_fields().into_iter().find(|(name, _)| name == "opening");
        opening.and_then(|(_, turns)| parse_turns(&turns).ok()).map_or(0, |turns| turns.len())
    }

    /// What was guessed or passed over so far, which the user should know of.
    pub fn notes(&self) -> Vec<String> {
        match &self.games {
            GamesIn::Sheet(games) => games.note.iter().cloned().collect(),
            GamesIn::Pgn(games) => games.notes.clone(),
        }
    }
}

/// Goes by the content, as PlayOK's games are saved as `.txt`. A table may hold PGN in a column.
fn is_pgn(head: &str, name: &str) -> bool {
    let is_named = |ending: &str| name.trim_end_matches(".gz").ends_with(ending);
    let first_line = head.trim_start().split(['\n', '\r']).next().unwrap_or_default();
    let begins_with_a_turn =
        first_line.split([' ', ',']).next().is_some_and(|it| it.parse::<Turn>().is_ok());
    let has_turns =
        (first_line.starts_with("1.") || begins_with_a_turn) && MoveText::parse(first_line).is_ok();
    let is_game = is_fen(first_line) || has_turns;
    let is_header = first_line.contains([',', '\t']) && first_line.to_lowercase().contains("moves");
    is_game
        || has_tags(first_line)
        || !is_header && (is_named(".pgn") || has_tags(head) && !is_named(".csv"))
}
