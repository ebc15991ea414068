//! The lines of the protocol, and the options that an engine lists. A shot is a token of its own, and is
//! asked for with a `go` of its own.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::base::error::{Locate, Result};
use crate::base::input::{boolean, choose, unknown, whole};
use crate::engine::common::player::WIN;
use crate::game::{Game, Turn};

#[derive(Debug, PartialEq, Eq)]
pub enum Reply<'a> {
    UciOk,
    ReadyOk,
    BestMove(&'a str),
    /// The engine could not do what it was told, and will not answer.
    Error,
    Other,
}

impl<'a> Reply<'a> {
    pub fn parse(line: &'a str) -> Self {
        match line.split_whitespace().collect_vec()[..] {
            ["uciok"] => Self::UciOk,
            ["readyok"] => Self::ReadyOk,
            ["info", "string", error, ..] if error.starts_with("sanmill_error") => Self::Error,
            ["info", "string", "unsupported", what, ..] if what.starts_with("setoption") => {
                Self::Error
            }
            // Sanmill puts it in the middle of an `info` line.
            _ if words(line).contains(&"bestmove") => {
                Self::BestMove(word_after(line, "bestmove").unwrap_or_default())
            }
            _ => Self::Other,
        }
    }

    pub fn into_best_move(self) -> Option<String> {
        if let Self::BestMove(text) = self { Some(text.to_owned()) } else { None }
    }
}

/// What an engine has said of its search so far.
#[derive(Default)]
pub struct SearchInfo {
    /// The last exact one of its best line. A mate counts as our own engines count it.
    pub score: Option<f64>,
    /// That score is a mate.
    pub is_mate: bool,
    pub nodes: u64,
}

impl SearchInfo {
    pub fn read(&mut self, line: &str) {
        self.nodes = number_after(line, "nodes").map_or(self.nodes, |nodes| nodes as u64);
        let is_bound = words(line).any(|word| ["lowerbound", "upperbound"].contains(&word));
        if is_bound || number_after(line, "multipv").is_some_and(|line| line > 1.0) {
            return;
        }
        let mate = number_after(line, "mate").filter(|&moves| moves != 0.0).map(|moves| {
            let turns = 2.0 * moves.abs() - f64::from(u8::from(moves > 0.0));
            (f64::from(WIN) - turns).max(1.0).copysign(moves)
        });
        if let Some(score) = number_after(line, "cp").or(mate) {
            (self.score, self.is_mate) = (Some(score), mate == Some(score));
        }
    }
}

/// Those before `string`, after which the rest of a line is free text.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|word| *word != "string")
}

fn word_after<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    words(line).skip_while(|it| *it != word).nth(1)
}

pub fn number_after(line: &str, word: &str) -> Option<f64> {
    word_after(line, word)?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A game, or only so many `last` turns of it, and then a move that has `begun` a turn and awaits
/// its shot. The protocol has no word for a pass.
pub fn position_command(game: &Game, last: Option<usize>, begun: Option<Turn>) -> String {
    let skipped = last.map_or(0, |last| game.turns().len().saturating_sub(last));
    let start = if skipped == 0 { game.start() } else { game.after(skipped).position() };
    let is_usual = start == game.variant().start();
    let start = if is_usual { "startpos".into() } else { format!("fen {}", start.fen()) };
    let turns = game.turns()[skipped..].iter().chain(&begun).filter(|&&turn| turn != Turn::PASS);
    let tokens: String = turns.map(|turn| format!(" {turn}").replace('x', " x")).collect();
    format!("position {start}{}{tokens}", if tokens.is_empty() { "" } else { " moves" })
}

#[derive(Clone)]
pub struct ListedOption {
    pub name: String,
    /// All that follows `type`.
    kind: String,
}

/// A name in lower case and with no spaces, which is how engines compare them.
pub fn option_key(name: &str) -> String {
    name.to_lowercase().replace([' ', '_'], "")
}

impl ListedOption {
    pub fn parse(line: &str) -> Option<Self> {
        let line = itertools::join(line.split_whitespace(), " ");
        let (name, kind) = line.strip_prefix("option name ")?.split_once(" type ")?;
        Some(Self { name: name.into(), kind: kind.into() })
    }

    /// What gives it a value, spelt as the protocol has it, unless it does not take that value. A button
    /// has none, and is pressed unless the value is `false`.
    pub fn command(&self, value: &str) -> Result<Option<String>> {
        let command = format!("setoption name {}", self.name);
        let spelt = match self.kind.split_whitespace().next() {
            Some("button") => return Ok(boolean(value).unwrap_or(true).then_some(command)),
            Some("check") => boolean(value).map(|truth| truth.to_string()),
            Some("spin") => whole(value, self.range()).map(|number| number.to_string()),
            Some("combo") => {
                let choices = self.kind.split(" var ").skip(1).map(str::trim);
                let choices = choices.map(|choice| (choice, choice)).collect_vec();
                choose("value", value, &choices).map(|&choice| choice.to_owned())
            }
            _ => Ok(value.to_owned()),
        };
        Ok(Some(format!("{command} value {}", spelt.at(format_args!("`{}`", self.name))?)))
    }

    pub fn default(&self) -> Option<&str> {
        self.word_after("default")
    }

    pub fn range(&self) -> RangeInclusive<i64> {
        let bound = |word| self.word_after(word)?.parse().ok();
        bound("min").unwrap_or(i64::MIN)..=bound("max").unwrap_or(i64::MAX)
    }

    fn word_after(&self, word: &str) -> Option<&str> {
        self.kind.split_whitespace().skip_while(|it| *it != word).nth(1)
    }
}

/// The option as it is listed.
pub fn find_option<'a>(listed: &'a [ListedOption], name: &str) -> Result<&'a ListedOption> {
    let option = listed.iter().find(|option| option_key(&option.name) == option_key(name));
    option.ok_or_else(|| unknown("option", name, listed.iter().map(|option| &*option.name)))
}
