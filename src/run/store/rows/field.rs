//! One value of a row. Serde would cost more here than playing a random game does.

use crate::game::{Position, Side, Turn, write_turns_as_bytes};
use crate::render::table::is_formula;

#[derive(Clone, Copy)]
pub enum Field<'a> {
    Empty,
    Text(&'a str),
    Position(Position),
    Turns(&'a [Turn]),
    Whole(i64),
    /// A score, in half points.
    Halves(u64),
    Truth(bool),
}

impl Field<'_> {
    #[inline(always)]
    pub(super) fn write_text(self, to: &mut Vec<u8>) {
        let mut digits = itoa::Buffer::new();
        let text = match self {
            Self::Position(position) => return position.write(to),
            Self::Turns(turns) => return write_turns_as_bytes(turns, to),
            Self::Text(text) if !text.is_empty() => text,
            Self::Empty | Self::Text(_) => return,
            Self::Whole(number) => digits.format(number),
            Self::Halves(halves) => ["0", "0.5", "1"][halves as usize],
            Self::Truth(truth) => ["false", "true"][usize::from(truth)],
        };
        to.extend_from_slice(text.as_bytes());
    }

    #[inline(always)]
    pub(super) fn write_csv(self, to: &mut Vec<u8>) {
        match self {
            Self::Text(text) if !text.is_empty() => write_csv_text(text, to),
            Self::Position(position) => {
                // It begins with `-` while first has no piece on the board, and always holds a comma.
                let is_formula = position.pieces(Side::First).next().is_none();
                to.extend_from_slice(if is_formula { b"\"'" } else { b"\"" });
                position.write(to);
                to.push(b'"');
            }
            _ => self.write_text(to),
        }
    }
}

fn write_csv_text(text: &str, to: &mut Vec<u8>) {
    let is_special = |byte: &u8| matches!(byte, b',' | b'"' | b'\n' | b'\r');
    let needs_quotes = text.as_bytes().iter().any(is_special);
    to.extend(needs_quotes.then_some(b'"'));
    to.extend(is_formula(text).then_some(b'\''));
    match needs_quotes {
        true => to.extend((text.replace('"', "\"\"") + "\"").bytes()),
        false => to.extend_from_slice(text.as_bytes()),
    }
}
