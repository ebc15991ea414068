//! Files of openings or of positions: one on each line, in the columns of a table, or as PGN.

use itertools::Itertools;

use super::line::OpeningLine;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::pgn::{PgnFile, has_tags};
use crate::base::input::sheet::Sheet;
use crate::game::{MoveText, Variant, parse_turns};

/// A comment line with these words marks a list as reduced by symmetry.
pub const REDUCED_MARK: &str = "reduced by symmetry";

/// The first line of a file that `openings` wrote has its game after these words.
pub const GAME_MARK: &str = "format 1: ";

/// What a file is wanted for. Openings may bring positions along.
#[derive(Clone, Copy, PartialEq)]
pub enum Listed {
    Openings,
    Positions,
}

pub struct ListedLines {
    /// Each with its line in the file.
    pub lines: Vec<(OpeningLine, u64)>,
    /// Those that the file names.
    pub games: Vec<Variant>,
    /// It is an exam's, which may be for any game.
    pub is_exam: bool,
}

/// Each is empty if it is not given.
#[derive(Default)]
struct Entry {
    line: u64,
    position: String,
    turns: String,
    game: String,
    has_best_turns: bool,
}

/// The lines that are comments, with plain single spaces.
fn comments(text: &str) -> impl Iterator<Item = String> {
    let is_comment = |line: &&str| line.trim_start_matches([' ', '\t', '"']).starts_with('#');
    text.lines().filter(is_comment).map(|line| line.split_whitespace().join(" "))
}

pub fn is_marked_as_reduced(text: &str) -> bool {
    comments(text).any(|comment| comment.to_lowercase().contains(REDUCED_MARK))
}

/// A spreadsheet may have put separators or quotes around the name.
fn marked_game(comment: String) -> Option<String> {
    let (_, rest) = comment.split_once("# millstat openings")?.1.split_once(GAME_MARK)?;
    Some(rest.split(' ').next()?.trim_end_matches([',', ';', '"']).into())
}

impl Listed {
    pub fn read(self, text: &str, file: &str) -> Result<ListedLines> {
        let (kind, example) = match self {
            Self::Openings => ("opening", "d2 d6"),
            Self::Positions => ("position", "a1,d2/b4/10,11/second"),
        };
        let entries = self.entries(text, file)?;
        let marked = comments(text).filter_map(marked_game).collect_vec();
        let names = marked.iter().chain(entries.iter().map(|it| &it.game));
        let games = names.unique().filter_map(|name| Variant::from_any_name(name).ok()).collect();
        let is_exam = entries.iter().any(|it| it.has_best_turns);
        let mut lines = Vec::new();
        for Entry { line, position, turns, .. } in entries {
            let [position, turns] =
                [&position, &turns].map(|it| it.split('#').next().unwrap_or_default().trim());
            let read = || -> Result<_> {
                let start = if position.is_empty() { "start" } else { position };
                Ok(OpeningLine { turns: parse_turns(turns)?, ..OpeningLine::at(start)? })
            };
            let read = read()
                .map_err(|cause| bad_input!("{cause}. A line that is no {kind} must start with #"))
                .at(format_args!("{file}:{line}"))?;
            lines.extend((!position.is_empty() || !read.turns.is_empty()).then_some((read, line)));
        }
        if lines.is_empty() {
            let advice = format!("write one on each line, as in {example}");
            return Err(bad_input!("{file} holds no {kind}: {advice}"));
        }
        Ok(ListedLines { lines, games, is_exam })
    }

    /// Those of the position and of the turns. In the table of `probe --turns`, the turns lead to
    /// the `position`, so openings do not start there.
    fn columns(self) -> [&'static [&'static str]; 2] {
        match self {
            Self::Openings => [&["fen"], &["opening", "openings", "moves"]],
            Self::Positions => [&["position", "positions", "fen"], &[]],
        }
    }

    fn entries(self, text: &str, file: &str) -> Result<Vec<Entry>> {
        let is_header =
            |names: &[String]| names.iter().any(|name| self.columns().concat().contains(&&**name));
        let mut entries = Vec::new();
        if has_tags(text) {
            let mut games = PgnFile::new(text.as_bytes(), file);
            while let Some(pgn) = games.next_game()? {
                let [position, game] = ["FEN", "Variant"].map(|name| {
                    let tag = pgn.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name));
                    tag.map(|tag| tag.value.clone()).unwrap_or_default()
                });
                let moves = if self == Self::Openings { &*pgn.moves } else { "" };
                let moves = MoveText::parse(moves).at(format_args!("{file}:{}", pgn.line))?;
                let turns = moves.turns.iter().join(" ");
                entries.push(Entry { line: pgn.line, position, turns, game, ..Entry::default() });
            }
        } else if let Some(mut sheet) = Sheet::find(text.as_bytes(), file, is_header)? {
            let [position, turns] = self.columns().map(|names| sheet.column(names));
            let columns = [position?, turns?, sheet.column(&["variant"])?];
            let has_best_turns = self == Self::Positions && sheet.column(&["best"])?.is_some();
            while let Some(row) = sheet.next_row()? {
                let [position, turns, game] =
                    columns.map(|it| it.map_or("", |it| row.get(it)).into());
                entries.push(Entry { line: row.line, position, turns, game, has_best_turns });
            }
        } else {
            for (line, text) in (1..).zip(text.lines()) {
                // A spreadsheet pads a line with separators, and may put it in quotes.
                let bare = text.trim_matches([' ', '\t', ',', ';', '"']).to_owned();
                entries.push(match self {
                    Self::Openings => Entry { line, turns: bare, ..Entry::default() },
                    Self::Positions => Entry { line, position: bare, ..Entry::default() },
                });
            }
        }
        Ok(entries)
    }
}
