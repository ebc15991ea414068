//! Reading a games file: ours, or anyone's that has the two players and a result.

use std::io::Read;
use std::path::Path;

use crate::error::{Result, bad_input};
use crate::game::Side;
use crate::input::sheet::{Sheet, column_name};
use crate::input::{file, quoted};

/// The names that the columns of the two players go by.
const PLAYERS: [[&str; 2]; 7] = [
    ["first", "second"],
    ["first_player", "second_player"],
    ["player1", "player2"],
    ["player_1", "player_2"],
    ["p1", "p2"],
    ["dark", "light"],
    ["white", "black"],
];
const RESULTS: [&str; 3] = ["result", "winner", "outcome"];

/// Columns that the user names, in place of the usual ones.
#[derive(Clone, Debug, Default)]
pub struct ColumnNames {
    pub first: Option<String>,
    pub second: Option<String>,
    pub result: Option<String>,
}

/// One game as text. A column that the file lacks is `None`.
pub struct GameRow<'a> {
    pub line: u64,
    pub cell: Option<&'a str>,
    pub game: Option<&'a str>,
    pub pair: Option<&'a str>,
    pub variant: Option<&'a str>,
    pub first: Option<&'a str>,
    pub second: Option<&'a str>,
    pub result: Option<&'a str>,
    pub ending: Option<&'a str>,
    pub turns: Option<&'a str>,
    pub moves: Option<&'a str>,
}

pub struct GamesReader {
    sheet: Sheet<Box<dyn Read>>,
    /// In the order of the fields of a [`GameRow`].
    columns: [Option<usize>; 10],
    /// A guess that the user should know of.
    pub note: Option<String>,
}

impl GamesReader {
    /// Opens a file that has the two players and a result.
    pub fn of_results(path: &Path, names: &ColumnNames) -> Result<Self> {
        let spelt = |name: &Option<String>| name.as_deref().map(column_name);
        let [first, second, result] = [&names.first, &names.second, &names.result].map(spelt);
        let named = first.as_deref().zip(second.as_deref()).map(<[&str; 2]>::from);
        let players = named.map_or(PLAYERS.to_vec(), |players| vec![players]);
        let results = result.as_deref().map_or(RESULTS.to_vec(), |result| vec![result]);
        let is_header = |header: &[String]| {
            let has = |name: &&str| header.iter().any(|column| column == name);
            results.iter().any(has) && players.iter().any(|both| both.iter().all(has))
        };
        let [first, second] = players[0];
        let needs = format!(
            "`{first}`, `{second}` and `{}`. Name others with --first, --second and --result",
            results[0]
        );
        Self::open(path, is_header, &needs, &players, &results)
    }

    /// Opens a file that has the turns of its games.
    pub fn of_moves(path: &Path) -> Result<Self> {
        let is_header = |header: &[String]| header.iter().any(|column| column == "moves");
        Self::open(
            path,
            is_header,
            "`moves`, which holds the turns of each game",
            &PLAYERS,
            &RESULTS,
        )
    }

    fn open(
        path: &Path,
        is_header: impl Fn(&[String]) -> bool,
        needs: &str,
        players: &[[&str; 2]],
        results: &[&str],
    ) -> Result<Self> {
        let name = path.display().to_string();
        let sheet = Sheet::find(file::open(path)?, &name, is_header)?;
        let sheet = sheet.ok_or_else(|| bad_input!("{name} has no header line with {needs}"))?;
        let has = |name: &&str| sheet.header().iter().any(|column| column == name);
        let found = players.iter().find(|both| both.iter().all(has));
        let [first, second] = found.copied().unwrap_or(PLAYERS[0]);
        let note = (first == "white" && players.len() > 1).then(|| {
            format!("{name}: `white` is taken to move first; if it does not, give --first black --second white")
        });
        let wanted: [&[&str]; 10] = [
            &["cell"],
            &["game"],
            &["pair"],
            &["variant"],
            &[first],
            &[second],
            results,
            &["ending"],
            &["turns"],
            &["moves"],
        ];
        let mut columns = [None; 10];
        for (column, names) in columns.iter_mut().zip(wanted) {
            *column = sheet.column(names)?;
        }
        Ok(Self { sheet, columns, note })
    }

    pub fn next_game(&mut self) -> Result<Option<GameRow<'_>>> {
        let Some(row) = self.sheet.next_row()? else { return Ok(None) };
        let [cell, game, pair, variant, first, second, result, ending, turns, moves] =
            self.columns.map(|column| Some(row.get(column?)));
        let line = row.line;
        Ok(Some(GameRow {
            line,
            cell,
            game,
            pair,
            variant,
            first,
            second,
            result,
            ending,
            turns,
            moves,
        }))
    }
}

impl GameRow<'_> {
    /// The winner, or `None` for a draw.
    pub fn winner(&self) -> Result<Option<Side>> {
        let text = self.result.unwrap_or_default();
        let spelt = || {
            let plain = text.to_lowercase().replace(['–', '−', ':'], "-").replace(' ', "");
            match plain.as_str() {
                "first" | "1-0" => Some(Some(Side::First)),
                "second" | "0-1" => Some(Some(Side::Second)),
                "draw" | "tie" | "1/2-1/2" | "½-½" | "0.5-0.5" | "0,5-0,5" => Some(None),
                _ => None,
            }
        };
        let is = |player: Option<&str>| player.is_some_and(|name| name.eq_ignore_ascii_case(text));
        let named = match (is(self.first), is(self.second)) {
            (true, false) => Some(Some(Side::First)),
            (false, true) => Some(Some(Side::Second)),
            _ => None,
        };
        // The plain spellings are tried first, because nearly every row has one.
        let plain = [("first", Some(Side::First)), ("second", Some(Side::Second)), ("draw", None)];
        let plain = plain.iter().find(|(word, _)| *word == text).map(|(_, winner)| *winner);
        match (plain.or_else(spelt), named) {
            (Some(spelt), Some(named)) if spelt != named => Err(bad_input!(
                "the result {} is also a player's name, so it is ambiguous: write 1-0 or 0-1",
                quoted(text)
            )),
            (Some(winner), _) | (None, Some(winner)) => Ok(winner),
            (None, None) if text.parse::<f64>().is_ok() => Err(bad_input!(
                "the result {} could be a score or a player's number: write 1-0, 0-1 or 1/2-1/2",
                quoted(text)
            )),
            (None, None) => Err(bad_input!(
                "{} is not a result: write first, second, draw, 1-0, 0-1, 1/2-1/2 or the winner's \
                 name. A spreadsheet may have turned it into a date",
                quoted(text)
            )),
        }
    }
}
