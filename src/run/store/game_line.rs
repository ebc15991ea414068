//! One row of the games file. Serde would cost more here than playing a random game does.

use std::fmt::Write;

use super::column::Column;
use super::column::ColumnType::{MaybeWhole, Real, Text, Whole};
use crate::game::{Turn, write_turns};
use crate::render::table::Value;

pub enum GameField<'a> {
    Text(&'a str),
    /// It may begin as a formula does.
    Position(&'a str),
    Turns(&'a [Turn]),
    Whole(u64),
    MaybeWhole(Option<u64>),
    /// A score, in half points.
    Halves(u64),
}

/// The last is there only in a run that has set-up positions.
pub const COLUMNS: [Column; 16] = [
    ("cell", Text),
    ("game", Whole),
    ("pair", Whole),
    ("variant", Text),
    ("first", Text),
    ("second", Text),
    ("result", Text),
    ("ending", Text),
    ("turns", Whole),
    ("moves", Text),
    ("first_name", Text),
    ("second_name", Text),
    ("opening", Text),
    ("a_score", Real),
    ("first_mill_turn", MaybeWhole),
    ("fen", Text),
];

pub type GameLine<'a> = [GameField<'a>; COLUMNS.len()];

impl GameField<'_> {
    /// Canonical names hold no quote, and need quotes only for a comma.
    pub fn write_csv(&self, line: &mut String) {
        match *self {
            Self::Text(text) if text.contains(',') => line.extend(["\"", text, "\""]),
            Self::Text(text) => line.push_str(text),
            Self::Position(text) => GameField::Text(&Value::from(text).csv_text()).write_csv(line),
            Self::Turns(turns) => write_turns(turns, line),
            Self::Whole(number) | Self::MaybeWhole(Some(number)) => _ = write!(line, "{number}"),
            Self::MaybeWhole(None) => {}
            Self::Halves(halves) => line.push_str(["0", "0.5", "1"][halves as usize]),
        }
    }
}

#[cfg(feature = "parquet")]
impl From<GameField<'_>> for Value {
    fn from(field: GameField) -> Self {
        match field {
            GameField::Text(text) | GameField::Position(text) => text.into(),
            GameField::Turns(turns) => {
                let mut text = String::new();
                write_turns(turns, &mut text);
                text.into()
            }
            GameField::Whole(number) => number.into(),
            GameField::MaybeWhole(number) => number.into(),
            GameField::Halves(halves) => (halves as f64 / 2.0).into(),
        }
    }
}
