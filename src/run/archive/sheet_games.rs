//! Games as the rows of a table: ours, or anyone's that has the two players and a result.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use itertools::Itertools;

use super::row::{GameRow, KNOWN, NO_GAME, NamedValue, given, is_missing};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::file::{ByteSource, OR_NAME_ENCODING};
use crate::base::input::quoted;
use crate::base::input::sheet::{OwnedRow, Sheet, column_name};
use crate::render::table::unguarded;

/// The names that the columns of the two players go by. Ludii has both in one.
const PLAYERS: [[&str; 2]; 12] = [
    ["first", "second"],
    ["first_player", "second_player"],
    ["player1", "player2"],
    ["player_1", "player_2"],
    ["p1", "p2"],
    ["dark", "light"],
    ["white", "black"],
    ["dark_player", "light_player"],
    ["white_player", "black_player"],
    ["player_white", "player_black"],
    ["white_name", "black_name"],
    ["agents", "agents"],
];
const RESULTS: [&str; 4] = ["result", "winner", "outcome", "utilities"];
const COLOURS: [&str; 4] = ["white", "black", "dark", "light"];

/// Columns that the user names, in place of the usual ones.
#[derive(Clone, Debug, Default)]
pub struct ColumnNames {
    pub first: Option<String>,
    pub second: Option<String>,
    pub result: Option<String>,
}

/// What a table must have.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    Results,
    Moves,
    Either,
}

pub struct SheetGames {
    sheet: Sheet<ByteSource>,
    layout: Arc<SheetLayout>,
    pub note: Option<String>,
}

pub struct SheetGame {
    pub row: OwnedRow,
    layout: Arc<SheetLayout>,
}

struct SheetLayout {
    name: String,
    header: Vec<String>,
    /// In the order of [`KNOWN`].
    columns: [Option<usize>; KNOWN.len()],
    colours: Option<[&'static str; 2]>,
    has_agents: bool,
    has_utilities: bool,
}

impl SheetGames {
    pub fn open(source: ByteSource, name: &str, names: &ColumnNames, needs: Needs) -> Result<Self> {
        let spelt = |name: &Option<String>| name.as_deref().map(column_name);
        let [first, second, result] = [&names.first, &names.second, &names.result].map(spelt);
        let named = first.as_deref().zip(second.as_deref()).map(<[&str; 2]>::from);
        let players = named.map_or(PLAYERS.to_vec(), |players| vec![players]);
        let results = result.as_deref().map_or(RESULTS.to_vec(), |result| vec![result]);
        let has = |header: &[String], name: &str| header.iter().any(|column| column == name);
        let players_in = |header: &[String]| {
            players.iter().find(|both| both.iter().all(|it| has(header, it))).copied()
        };
        let is_header = |header: &[String]| {
            needs != Needs::Results && has(header, "moves")
                || needs != Needs::Moves
                    && results.iter().any(|it| has(header, it))
                    && players_in(header).is_some()
        };
        let mut sheet = Sheet::find(source, name, is_header)?.ok_or_else(|| {
            let ([first, second], result) = (players[0], results[0]);
            match needs {
                Needs::Moves => bad_input!("{name} has no header line with `moves`, which holds the turns of each game, and is no PGN"),
                _ => bad_input!("{name} has no header line with `{first}`, `{second}` and `{result}`, and is no PGN. Name others with --first, --second and --result"),
            }
        })?;
        sheet.advice = OR_NAME_ENCODING;
        let [first, second] = players_in(sheet.header()).unwrap_or(PLAYERS[0]);
        let mut columns = [None; KNOWN.len()];
        for (column, known) in columns.iter_mut().zip(KNOWN) {
            *column = match known {
                "first" => sheet.column(&[first])?,
                "second" => sheet.column(&[second])?,
                "result" => sheet.column(&results)?,
                _ => sheet.column(&[known])?,
            };
        }
        let colour =
            |column: &str| COLOURS.into_iter().find(|colour| column.split('_').contains(colour));
        let colours = colour(first).zip(colour(second)).map(<[_; 2]>::from);
        let note = (colour(first) == Some("white") && named.is_none() && needs != Needs::Moves).then(|| {
            format!("{name}: `{first}` is taken to move first; if it does not, give --first {second} --second {first}")
        });
        let has_utilities =
            sheet.column(&results)?.is_some_and(|column| sheet.header()[column] == "utilities");
        let has_agents = first == second;
        let (name, header) = (name.to_owned(), sheet.header().to_vec());
        let layout = SheetLayout { name, header, columns, colours, has_agents, has_utilities };
        Ok(Self { sheet, layout: layout.into(), note })
    }

    pub fn next_game(&mut self) -> Result<Option<SheetGame>> {
        let row = self.sheet.next_row()?;
        Ok(row.map(|row| SheetGame { row: row.to_owned(), layout: self.layout.clone() }))
    }
}

impl SheetGame {
    pub fn as_row(&self) -> Result<GameRow<'_>> {
        let (line, layout) = (self.row.borrow(), &*self.layout);
        let values = layout.columns.map(|column| Some(unguarded(line.get(column?))));
        let mut row = GameRow::new(line.line, values, layout.colours);
        let place = format_args!("{}:{}", layout.name, line.line);
        if layout.has_agents {
            [row.first, row.second] = agents(row.first.unwrap_or_default()).at(place)?.map(Some);
        }
        if layout.has_utilities {
            row.result = Some(result_of(row.result.unwrap_or_default()).at(place)?);
        }
        let lacks_player = [row.first, row.second].contains(&Some(""));
        match lacks_player && row.result.is_none_or(is_missing) && given(row.moves).is_none() {
            true => Err(bad_input!("{place}: {NO_GAME}")),
            false => Ok(row),
        }
    }

    pub fn other_fields(&self) -> Vec<NamedValue<'_>> {
        let SheetLayout { header, columns, .. } = &*self.layout;
        let others = (0..header.len()).filter(|&column| !columns.contains(&Some(column)));
        let field = |column: usize| {
            let value = Cow::from(unguarded(self.row.borrow().get(column)));
            match &*header[column] {
                "" => (!value.is_empty()).then(|| (format!("column_{}", column + 1).into(), value)),
                name => Some((name.into(), value)),
            }
        };
        others.filter_map(field).collect()
    }
}

/// Ludii writes `('A' / 'B')`.
fn agents(text: &str) -> Result<[&str; 2]> {
    let both = text.trim_start_matches('(').trim_end_matches(')').split(" / ").collect_array();
    let both =
        both.ok_or_else(|| bad_input!("{} is not two agents, as in ('A' / 'B')", quoted(text)))?;
    Ok(both.map(|name| name.trim().trim_matches('\'')))
}

/// Ludii writes `1.0;-1.0`.
fn result_of(utilities: &str) -> Result<&'static str> {
    let numbers = utilities.split(';').map(|text| text.trim().parse::<f64>().ok()).collect_array();
    match numbers.and_then(|[first, second]| first?.partial_cmp(&second?)) {
        Some(Ordering::Greater) => Ok("1-0"),
        Some(Ordering::Less) => Ok("0-1"),
        Some(Ordering::Equal) => Ok("1/2-1/2"),
        None if is_missing(utilities) => Ok(""),
        None => Err(bad_input!("{} is not two utilities, as in 1.0;-1.0", quoted(utilities))),
    }
}
