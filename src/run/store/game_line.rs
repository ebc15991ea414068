//! One row of the games file. Serde would cost more here than playing a random game does.

use std::fmt::Write;

use crate::game::{Turn, write_turns};

pub enum GameField<'a> {
    Text(&'a str),
    Turns(&'a [Turn]),
    Whole(u64),
    MaybeWhole(Option<u64>),
    /// A score, in half points.
    Halves(u64),
}

/// Each column's name, and its type in Parquet.
pub const COLUMNS: [(&str, &str); 15] = [
    ("cell", TEXT),
    ("game", WHOLE),
    ("pair", WHOLE),
    ("variant", TEXT),
    ("first", TEXT),
    ("second", TEXT),
    ("result", TEXT),
    ("ending", TEXT),
    ("turns", WHOLE),
    ("moves", TEXT),
    ("first_name", TEXT),
    ("second_name", TEXT),
    ("opening", TEXT),
    ("a_score", "required double"),
    ("first_mill_turn", "optional int64"),
];
pub const TEXT: &str = "required binary";
const WHOLE: &str = "required int64";

pub type GameLine<'a> = [GameField<'a>; COLUMNS.len()];

impl GameField<'_> {
    /// Canonical names hold no quote, and need quotes only for a comma.
    pub fn write_csv(&self, line: &mut String) {
        match *self {
            Self::Text(text) if text.contains(',') => line.extend(["\"", text, "\""]),
            Self::Text(text) => line.push_str(text),
            Self::Turns(turns) => write_turns(turns, line),
            Self::Whole(number) | Self::MaybeWhole(Some(number)) => _ = write!(line, "{number}"),
            Self::MaybeWhole(None) => {}
            Self::Halves(halves) => line.push_str(["0", "0.5", "1"][halves as usize]),
        }
    }
}
