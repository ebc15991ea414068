//! Writing a game as PGN.

use std::fmt::Write;

use super::pgn_games::{UNKNOWN, UNKNOWN_DATE, column_of_tag};
use crate::game::{Side, Turn};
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

/// `fields` are columns and their values, and `moves` ends in the result.
pub fn write_game(fields: &[(String, String)], moves: &str, to: &mut String) {
    let mut write_tag = |tag: &str, value: &str| {
        let value = escape(value, |c| matches!(c, '"' | '\\').then(|| format!("\\{c}")));
        let _ = writeln!(to, "[{tag} \"{value}\"]");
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
    let _ = writeln!(to, "\n{moves}\n");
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
    let (mut text, mut line_start) = (String::new(), 0);
    let numbered = |(index, turn): (usize, &Turn)| match index + starter as usize {
        1 if index == 0 => format!("1... {turn}"),
        ply if ply % 2 == 0 => format!("{}. {turn}", ply / 2 + 1),
        _ => turn.to_string(),
    };
    for word in turns.iter().enumerate().map(numbered).chain([result.to_owned()]) {
        if text.len() - line_start + 1 + word.len() > LINE_LENGTH {
            text.push('\n');
            line_start = text.len();
        } else if !text.is_empty() {
            text.push(' ');
        }
        text += &word;
    }
    text
}
