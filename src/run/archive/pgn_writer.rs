//! Writing a game as PGN.

use super::pgn_games::{UNKNOWN, UNKNOWN_DATE, column_of_tag};
use super::row::NamedValue;
use crate::game::{Side, Turn, write_turns};
use crate::render::table::{capitalised, escape};

/// The tags that every game has, in this order, and their columns.
const ROSTER: [(&str, &str); 7] = [
    ("Event", "event"),
    ("Site", "site"),
    ("Date", "date"),
    ("Round", "round"),
    ("White", "first"),
    ("Black", "second"),
    ("Result", "result"),
];
const LINE_LENGTH: usize = 79;

/// `moves` ends in the result.
pub fn pgn_of(fields: &[NamedValue], moves: &str) -> String {
    let mut pgn = String::with_capacity(32 * fields.len() + moves.len());
    let mut write_tag = |tag: &str, value: &str| {
        let value = escape(value, |c| matches!(c, '"' | '\\').then(|| format!("\\{c}")));
        pgn.extend(["[", tag, " \"", &value, "\"]\n"]);
    };
    for (tag, column) in ROSTER {
        let value = fields.iter().find(|field| field.0 == column && !field.1.is_empty());
        let value = match value.map(|field| &*field.1) {
            None if tag == "Date" => UNKNOWN_DATE,
            None => UNKNOWN,
            // By this very word Sanmill expects numbered points.
            Some("PlayOK") if tag == "Site" => "playok.com",
            Some(value) => value,
        };
        write_tag(tag, value);
    }
    let others = (1..).zip(fields).filter(|(_, field)| ROSTER.iter().all(|tag| tag.1 != field.0));
    for (number, (column, value)) in others {
        match tag_of_column(column) {
            Some(tag) => write_tag(&tag, value),
            None => write_tag(&format!("Column{number}"), &format!("{column}: {value}")),
        }
    }
    pgn + "\n" + moves + "\n\n"
}

/// `None` for a name that a tag cannot have, or would not give back.
fn tag_of_column(column: &str) -> Option<String> {
    let is_plain = column.starts_with(|c: char| c.is_ascii_alphabetic())
        && column.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let word = |word: &str| match word {
        "fen" | "utc" | "eco" => word.to_uppercase(),
        _ if word.starts_with(|c: char| c.is_ascii_alphabetic()) => capitalised(word),
        _ => format!("_{word}"),
    };
    let tag: Option<String> = is_plain.then(|| column.split('_').map(word).collect());
    tag.filter(|tag| column_of_tag(tag) == column)
}

/// Numbered turns and the result, in lines that are not too long.
pub fn move_text(turns: &[Turn], starter: Side, result: &str) -> String {
    let mut words = String::new();
    write_turns(turns, &mut words);
    let (mut text, mut line_start) = (String::with_capacity(2 * words.len()), 0);
    let mut add = |number: &str, dots: &str, word: &str| {
        if text.len() - line_start + 1 + number.len() + dots.len() + word.len() > LINE_LENGTH {
            text.push('\n');
            line_start = text.len();
        } else if !text.is_empty() {
            text.push(' ');
        }
        text.extend([number, dots, word]);
    };
    for (index, turn) in words.split_ascii_whitespace().enumerate() {
        match index + starter as usize {
            1 if index == 0 => add("1", "... ", turn),
            ply if ply % 2 == 0 => add(itoa::Buffer::new().format(ply / 2 + 1), ". ", turn),
            _ => add("", "", turn),
        }
    }
    add("", "", result);
    text
}
