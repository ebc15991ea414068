//! The lines of the protocol. A shot is a token of its own, and is asked for with a `go` of its own.

use crate::game::Turn;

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

/// The position after `turns`, and after a move that has `begun` a turn and awaits its shot. The
/// protocol has no word for a pass.
pub fn position_command(turns: &[Turn], begun: Option<Turn>) -> String {
    let tokens: String = turns
        .iter()
        .chain(&begun)
        .filter(|&&turn| turn != Turn::PASS)
        .map(|turn| format!(" {turn}").replace('x', " x"))
        .collect();
    format!("position startpos{}{tokens}", if tokens.is_empty() { "" } else { " moves" })
}
