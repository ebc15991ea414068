//! What one row of a games file says of its game.

use super::reader::GameRow;
use crate::error::{Locate, Result, bad_input};
use crate::experiment::{CellInfo, Plan};
use crate::game::{Ending, Side, Turn, parse_turns};
use crate::input::{quoted, whole};
use crate::measure::Record;

pub struct ParsedGame {
    pub pair: u64,
    pub record: Record,
    pub turns: Vec<Turn>,
}

#[derive(Default)]
pub struct RowParser {
    /// A manifest vouches for the file, so whatever cannot be read is an error.
    is_ours: bool,
    keeps_turns: bool,
    /// The first ending that is another program's.
    unknown_ending: Option<String>,
    /// The first line with turns in another notation.
    unknown_notation: Option<u64>,
}

impl RowParser {
    pub fn of_run(plan: &Plan) -> Self {
        Self { is_ours: true, keeps_turns: plan.branching, ..Self::default() }
    }

    /// What it had to leave out.
    pub fn notes(self) -> impl Iterator<Item = String> {
        let endings = self.unknown_ending.map(|ending| {
            format!(
                "endings such as {ending} are not ours, and are left out of the shares of endings"
            )
        });
        let turns = self.unknown_notation.map(|line| {
            format!("`moves` on line {line} is not in our notation, so distinct games and first mills are not counted")
        });
        endings.into_iter().chain(turns)
    }

    /// `seen` games of its cell came before it.
    pub fn read(&mut self, row: &GameRow, info: &CellInfo, seen: u64) -> Result<ParsedGame> {
        let given = |text: &&str| !text.is_empty();
        let numbered = |text: Option<&str>| text.and_then(|text| text.parse::<u64>().ok());
        let is = |name: &str| row.first.is_some_and(|first| first.eq_ignore_ascii_case(name));
        let a_side = match (is(&info.a), is(&info.b)) {
            (true, true) => Side::of_game(numbered(row.game).unwrap_or(seen)),
            (true, false) => Side::First,
            (false, true) => Side::Second,
            (false, false) => {
                return Err(bad_input!("the players are not those of cell {}", info.cell));
            }
        };
        // Another program's endings and notation are no reason to refuse its results.
        let is_ours = self.is_ours;
        let ending = match row.ending.filter(given).map(Ending::parse).transpose() {
            Err(_) if !is_ours => {
                self.unknown_ending.get_or_insert_with(|| quoted(row.ending.unwrap_or_default()));
                None
            }
            ending => ending.at("`ending`")?,
        };
        let mut record = Record::bare(a_side, row.winner()?, ending);
        record.turns = row
            .turns
            .filter(given)
            .map(|text| whole(text, 0..=1_000_000))
            .transpose()
            .at("`turns`")?;
        let turns =
            match row.moves.filter(|moves| is_ours || given(moves)).map(parse_turns).transpose() {
                Err(_) if !is_ours => {
                    self.unknown_notation.get_or_insert(row.line);
                    None
                }
                turns => turns.at("`moves`")?,
            };
        if let Some(turns) = &turns {
            if let Some(said) = record.turns.filter(|&said| is_ours && said as usize != turns.len())
            {
                return Err(bad_input!(
                    "`turns` is {said}, but `moves` holds {}: is the file cut short?",
                    turns.len()
                ));
            }
            record = Record {
                turns: record.turns.or(Some(turns.len() as u32)),
                ..record.with_turns(turns)
            };
        }
        let pair = numbered(row.pair).unwrap_or(if row.pair.is_some() { seen / 2 } else { seen });
        Ok(ParsedGame {
            pair,
            record,
            turns: turns.filter(|_| self.keeps_turns).unwrap_or_default(),
        })
    }
}
