//! The lines of the protocol. A shot is a token of its own, and is asked for with a `go` of its own.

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
        let mut words = line.split_whitespace();
        match line.trim() {
            "uciok" => Self::UciOk,
            "readyok" => Self::ReadyOk,
            line if line.starts_with("info string sanmill_error") => Self::Error,
            line if line.starts_with("info string unsupported setoption") => Self::Error,
            line if line.starts_with("info string") => Self::Other,
            // Sanmill puts it in the middle of an `info` line.
            _ if words.any(|word| word == "bestmove") => {
                Self::BestMove(words.next().unwrap_or_default())
            }
            _ => Self::Other,
        }
    }

    pub fn into_best_move(self) -> Option<String> {
        if let Self::BestMove(text) = self { Some(text.to_owned()) } else { None }
    }
}

/// The number that follows a word in a line.
pub fn number_after(line: &str, word: &str) -> Option<f64> {
    let number = line.split_whitespace().skip_while(|it| *it != word).nth(1)?;
    number.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A game, or only so many `last` turns of it, and then a move that has `begun` a turn and awaits
/// its shot. The protocol has no word for a pass.
pub fn position_command(game: &Game, last: Option<usize>, begun: Option<Turn>) -> String {
    let skipped = last.map_or(0, |last| game.turns().len().saturating_sub(last));
    let start = if skipped == 0 { game.start() } else { game.after(skipped).position() };
    let start = if start == game.variant().start() {
        "startpos".into()
    } else {
        format!("fen {}", start.fen())
    };
    let turns = game.turns()[skipped..].iter().chain(&begun).filter(|&&turn| turn != Turn::PASS);
    let tokens: String = turns.map(|turn| format!(" {turn}").replace('x', " x")).collect();
    format!("position {start}{}{tokens}", if tokens.is_empty() { "" } else { " moves" })
}
