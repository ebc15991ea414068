//! Reading a file of games, whichever its format.

use std::io::{Cursor, Read};
use std::ops::ControlFlow;

use super::pgn_games::{PgnGames, TaggedGame};
use super::row::{GameRow, NamedValue};
use super::sheet_games::{ColumnNames, Needs, SheetGame, SheetGames};
use crate::base::conveyor::{Conveyor, Made};
use crate::base::error::{Error, Result, bad_input};
use crate::base::input::file::{self, ByteSource, TextFile};
use crate::base::input::pgn::has_tags;
use crate::game::{MoveText, Turn, is_fen, parse_turns};
use crate::run::store::listed_rows;

/// The format is told from so many first bytes.
const HEAD_BYTES: u64 = 1 << 12;
/// A thread takes games until their text is this long.
const BATCH_BYTES: usize = 1 << 18;

pub struct GamesReader {
    games: GamesIn,
    name: String,
    /// How many games it must have, if it is a run's own.
    listed: u64,
    count: u64,
    /// What has ended the last batch, whose games come first.
    failure: Option<Error>,
}

/// A game as its file has it, which any thread can make sense of.
pub enum WrittenGame {
    Sheet(SheetGame),
    Pgn(TaggedGame),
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
        let source: ByteSource = Box::new(Cursor::new(head).chain(source));
        let games = match is_pgn {
            true => GamesIn::Pgn(PgnGames::new(source, &name).into()),
            false => GamesIn::Sheet(SheetGames::open(source, &name, names, needs)?.into()),
        };
        let listed = listed_rows(&file.path).unwrap_or(0);
        Ok(Self { games, name, listed, count: 0, failure: None })
    }

    pub fn next_game(&mut self) -> Result<Option<WrittenGame>> {
        let game = match &mut self.games {
            GamesIn::Sheet(games) => games.next_game()?.map(WrittenGame::Sheet),
            GamesIn::Pgn(games) => games.next_game()?.map(WrittenGame::Pgn),
        };
        self.count += u64::from(game.is_some());
        let (name, count, all) = (&self.name, self.count, self.listed);
        if game.is_none() && count < all {
            return Err(bad_input!(
                "{name} is cut short: it holds {count} of the run's {all} games"
            ));
        }
        Ok(game)
    }

    /// Each thread `hire`s a worker, which gets games with their places in the file, counted from 0.
    /// `collect` then gets each game in order, with what was made of it.
    pub fn side_by_side<T: Send, W: FnMut(&WrittenGame, u64) -> T>(
        &mut self,
        threads: usize,
        hire: impl Fn() -> W + Sync,
        mut collect: impl FnMut(&WrittenGame, T) -> Result<()> + Send,
    ) -> Result<()> {
        let hire = || {
            let mut work = hire();
            move |(first, games): (u64, Vec<WrittenGame>)| {
                let made: Vec<T> = games.iter().zip(first..).map(|it| work(it.0, it.1)).collect();
                Ok(Made { batch: (games, made), bytes: BATCH_BYTES })
            }
        };
        let collect = |(games, made): (Vec<WrittenGame>, Vec<T>)| {
            let collected = games.iter().zip(made).try_for_each(|(game, it)| collect(game, it));
            collected.map(ControlFlow::Continue)
        };
        Conveyor::taking_turns().run(threads, || self.next_batch(), hire, collect)
    }

    /// With the number of games before it.
    fn next_batch(&mut self) -> Result<Option<(u64, Vec<WrittenGame>)>> {
        let (first, mut games, mut bytes) = (self.count, Vec::new(), 0);
        while bytes < BATCH_BYTES && self.failure.is_none() {
            match self.next_game() {
                Ok(Some(game)) => {
                    bytes += game.bytes();
                    games.push(game);
                }
                Ok(None) => break,
                Err(failure) => self.failure = Some(failure),
            }
        }
        match games.is_empty() {
            true => self.failure.take().map_or(Ok(None), Err),
            false => Ok(Some((first, games))),
        }
    }

    /// What was guessed or passed over so far, which the user should know of.
    pub fn notes(&self) -> Vec<String> {
        match &self.games {
            GamesIn::Sheet(games) => games.note.iter().cloned().collect(),
            GamesIn::Pgn(games) => games.notes.clone(),
        }
    }
}

impl WrittenGame {
    pub fn as_row(&self) -> Result<GameRow<'_>> {
        match self {
            Self::Sheet(game) => game.as_row(),
            Self::Pgn(game) => Ok(game.as_row()),
        }
    }

    /// The columns or tags that its row does not have.
    pub(super) fn other_fields(&self) -> Vec<NamedValue<'_>> {
        match self {
            Self::Sheet(game) => game.other_fields(),
            Self::Pgn(game) => game.other_fields(),
        }
    }

    /// How many of its turns were not the players' own, as our own files tell.
    pub fn opening_length(&self) -> usize {
        let opening = self.other_fields().into_iter().find(|(name, _)| name == "opening");
        opening.and_then(|(_, turns)| parse_turns(&turns).ok()).map_or(0, |turns| turns.len())
    }

    /// Roughly, in memory.
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Sheet(game) => game.row.bytes(),
                Self::Pgn(TaggedGame { game, .. }) => game.moves.len() + 16 * game.tags.len(),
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
