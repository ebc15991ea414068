//! What one row of a games file says of its game.

use itertools::chain;

use super::row::{GameRow, given};
use crate::base::error::{Error, Locate, Result, bad_input};
use crate::base::input::{is_same_name, quoted, whole};
use crate::experiment::definition::{CellInfo, Plan};
use crate::experiment::metrics::Record;
use crate::game::{Ending, Game, MillReward, MoveText, Side, Turn, Variant};
use crate::render::table::thousands;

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
    unknown_notation: Option<(u64, Error)>,
    /// How many games have no result, and the line of the first.
    unfinished: Option<(u64, u64)>,
    /// The last name of a variant, and that variant if its passes may be left out.
    last_variant: (String, Option<Variant>),
}

impl RowParser {
    pub fn of_run(plan: &Plan) -> Self {
        Self { is_ours: true, keeps_turns: plan.branching, ..Self::default() }
    }

    /// What it had to leave out.
    pub fn notes(self) -> impl Iterator<Item = String> {
        let endings = self.unknown_ending.map(|ending| {
            format!("endings such as {ending} are not ours, and count under none of our endings")
        });
        let turns = self.unknown_notation.map(|(line, why)| {
            format!("`moves` on line {line} is not in our notation, so distinct games and first mills are not counted: {why}")
        });
        let unfinished = self.unfinished.map(|(games, line)| match games {
            1 => format!("the game on line {line} has no result, and is left out"),
            _ => format!(
                "{} games have no result and are left out, beginning with that on line {line}",
                thousands(games)
            ),
        });
        chain!(endings, turns, unfinished)
    }

    /// `None` for a game with no result. It is read as if `a` moved first, and with no pair.
    pub fn read(&mut self, row: &GameRow, moves: Result<MoveText>) -> Result<Option<ParsedGame>> {
        // Another program's endings and notation are no reason to refuse its results.
        let is_ours = self.is_ours;
        let written = row.moves.filter(|moves| is_ours || !moves.is_empty());
        let moves = match written.map(|_| moves).transpose() {
            Err(why) if !is_ours => {
                self.unknown_notation.get_or_insert((row.line, why));
                None
            }
            moves => moves.at("`moves`")?,
        };
        let winner = match row.result_with(moves.as_ref().and_then(|moves| moves.result))? {
            Some(winner) => winner,
            None if is_ours => {
                return Err(bad_input!("this game has no result: is the file cut short?"));
            }
            None => {
                self.unfinished.get_or_insert((0, row.line)).0 += 1;
                return Ok(None);
            }
        };
        let ending = match given(row.ending).map(Ending::parse).transpose() {
            Err(_) if !is_ours => {
                self.unknown_ending.get_or_insert_with(|| quoted(row.ending.unwrap_or_default()));
                None
            }
            ending => ending.at("`ending`")?,
        };
        let mut record = Record::bare(Side::First, winner, ending);
        record.turns =
            given(row.turns).map(|text| whole(text, 0..=1_000_000)).transpose().at("`turns`")?;
        // Turns from a set-up position are only a part of a game, and a result alone is no turns.
        let turns = moves
            .map(|moves| moves.turns)
            .filter(|turns| is_ours || !turns.is_empty() && !row.is_set_up())
            .map(|turns| if is_ours { turns } else { self.with_passes(row, turns) });
        if let Some(turns) = &turns {
            let length = turns.len() as u32;
            let said = record.turns.unwrap_or(length);
            if is_ours && said != length {
                return Err(bad_input!(
                    "`turns` is {said}, but `moves` holds {length}: is the file cut short?"
                ));
            }
            record = Record { turns: Some(said), ..record.with_turns(turns) };
        }
        let turns = turns.filter(|_| self.keeps_turns).unwrap_or_default();
        Ok(Some(ParsedGame { pair: 0, record, turns }))
    }

    /// Who played a turn follows from its number only once every pass is there.
    fn with_passes(&mut self, row: &GameRow, turns: Vec<Turn>) -> Vec<Turn> {
        let name = row.variant.unwrap_or_default();
        if name != self.last_variant.0 {
            let variant = Variant::from_any_name(name).ok();
            self.last_variant =
                (name.into(), variant.filter(|it| it.rules.mill == MillReward::PlaysAgain));
        }
        let Some(mut game) = self.last_variant.1.map(Game::new) else { return turns };
        let is_legal = turns.iter().all(|&turn| game.play(turn).is_ok());
        if is_legal { game.turns().to_vec() } else { turns }
    }
}

impl ParsedGame {
    /// Finds its sides and its pair in a cell, of which `seen` games came before it.
    pub fn seat(&mut self, row: &GameRow, info: &CellInfo, seen: u64) -> Result<()> {
        let is = |name: &str| row.first.is_some_and(|first| is_same_name(first, name));
        self.record.kind.a_side = match (is(&info.a), is(&info.b)) {
            (true, true) => Side::of_game(numbered(row.game).unwrap_or(seen)),
            (true, false) => Side::First,
            (false, true) => Side::Second,
            (false, false) => {
                return Err(bad_input!("the players are not those of cell {}", info.cell));
            }
        };
        self.pair = pair_number(row, seen);
        Ok(())
    }
}

pub fn pair_number(row: &GameRow, seen: u64) -> u64 {
    numbered(row.pair).unwrap_or(if row.pair.is_some() { seen / 2 } else { seen })
}

fn numbered(text: Option<&str>) -> Option<u64> {
    text?.parse().ok()
}
