//! A game's turns as people and PGN write them. Whatever is not understood is an error.

use super::point::Point;
use super::position::Side;
use super::turn::Turn;
use crate::base::error::{Result, bad_input};
use crate::base::input::pgn::{MainLine, RESULTS};
use crate::base::input::quoted;

/// `None` for a draw.
pub type Winner = Option<Side>;

/// What `RESULTS` begins with. The rest of them are no result.
const WINNERS: [Winner; 4] = [Some(Side::First), Some(Side::Second), None, None];

#[derive(Default)]
pub struct MoveText {
    pub turns: Vec<Turn>,
    /// If the text ends in one.
    pub result: Option<Winner>,
    /// It has comments, variations or marks such as `!?`.
    pub is_annotated: bool,
}

/// Reads turns that are not a whole game.
pub fn parse_turns(text: &str) -> Result<Vec<Turn>> {
    match MoveText::parse(text)? {
        MoveText { result: Some(_), .. } => {
            Err(bad_input!("{} ends in a result, as a whole game does", quoted(text)))
        }
        read => Ok(read.turns),
    }
}

impl MoveText {
    /// Points have our names in either case, or PlayOK's numbers. Shots may be set apart.
    pub fn parse(text: &str) -> Result<Self> {
        let mut read = Self::default();
        let mut line = MainLine::new(read.take_plain_start(text));
        let mut is_numbered = (!read.turns.is_empty()).then_some(false);
        while let Some(word) = line.next_word()? {
            if let Some(index) = RESULTS.iter().position(|result| *result == word) {
                read.result = WINNERS.get(index).copied();
                if let Some(more) = line.next_word()? {
                    return Err(bad_input!("{} follows the result", quoted(more)));
                }
                continue;
            }
            let marked = without_move_number(word).trim_end_matches(',');
            let word = marked.trim_end_matches(['!', '?']);
            read.is_annotated |= word.len() < marked.len();
            if word.is_empty() || read.is_move_number(word, &line) {
                continue;
            }
            if word.eq_ignore_ascii_case("p") || word.eq_ignore_ascii_case("pass") {
                read.turns.push(Turn::PASS);
                continue;
            }
            let has_numbers =
                word.trim_start_matches(['x', 'X']).starts_with(|c: char| c.is_ascii_digit());
            let point = if has_numbers { numbered_point } else { str::parse };
            // Some programs put a slash before a shot.
            match word.split_once('/').filter(|(_, shot)| shot.starts_with(['x', 'X'])) {
                Some((to, shot)) => read.add(to, point).and_then(|()| read.add(shot, point))?,
                None => read.add(word, point)?,
            }
            if *is_numbered.get_or_insert(has_numbers) != has_numbers {
                return Err(bad_input!("{} mixes numbered points with named ones", quoted(word)));
            }
        }
        read.is_annotated |= line.is_annotated;
        Ok(read)
    }

    /// Reads the text as far as it has only turns and move numbers as we write them, and gives the rest.
    /// Nearly all turns are read here, which spares cutting the text into words.
    fn take_plain_start<'a>(&mut self, text: &'a str) -> &'a str {
        self.turns.reserve(text.len() / 4);
        let mut rest = text.as_bytes();
        loop {
            rest = match Turn::split_off_plain(rest) {
                Some((turn, [b' ' | b'\n', after @ ..] | after @ [])) => {
                    self.turns.push(turn);
                    after
                }
                _ => match &rest[rest.iter().take_while(|byte| byte.is_ascii_digit()).count()..] {
                    [b'.', b' ' | b'\n', after @ ..] => after,
                    _ => return &text[text.len() - rest.len()..],
                },
            };
        }
    }

    /// Before a named point, a move number needs no dot if it is the first or fits the count.
    fn is_move_number(&self, word: &str, line: &MainLine) -> bool {
        let (Ok(number), turns) = (word.parse::<usize>(), self.turns.len()) else { return false };
        let is_dot_or_file = |c: char| matches!(c, '.' | '…' | 'a'..='g' | 'A'..='G');
        let is_named = |next: &str| next.starts_with(is_dot_or_file);
        (turns == 0 || number == turns / 2 + 1 || number == turns + 1)
            && line.clone().next_word().is_ok_and(|next| next.is_some_and(is_named))
    }

    fn add(&mut self, word: &str, point: fn(&str) -> Result<Point>) -> Result<()> {
        match (word.strip_prefix(['x', 'X']), self.turns.last_mut()) {
            (Some(victim), Some(last)) if last.shot().is_none() && *last != Turn::PASS => {
                *last = last.shooting(point(victim)?)
            }
            (Some(_), _) => return Err(bad_input!("the shot {} follows no move", quoted(word))),
            (None, _) => self.turns.push(Turn::parse(word, point)?),
        }
        Ok(())
    }
}

/// Takes off a number such as `12.`, `12...` or `12)`.
fn without_move_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = after_digits.strip_prefix(')').filter(|_| after_digits.len() < word.len());
    let rest = rest.unwrap_or(after_digits.trim_start_matches(['.', '…']));
    let is_before_name = rest.starts_with(|c: char| matches!(c, 'a'..='g' | 'A'..='G'));
    if rest.len() < after_digits.len() || is_before_name { rest } else { word }
}

/// PlayOK numbers the points in reading order.
fn numbered_point(text: &str) -> Result<Point> {
    const NAMES: [&str; 24] = [
        "a7", "d7", "g7", "b6", "d6", "f6", "c5", "d5", "e5", "a4", "b4", "c4", //
        "e4", "f4", "g4", "c3", "d3", "e3", "b2", "d2", "f2", "a1", "d1", "g1",
    ];
    let name = text.parse().ok().and_then(|number: usize| NAMES.get(number.checked_sub(1)?));
    let no_point = || bad_input!("{} is not a point: they are numbered from 1 to 24", quoted(text));
    name.ok_or_else(no_point)?.parse()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::base::dice::Dice;

    #[test]
    fn the_quick_start_reads_what_the_whole_parser_does() {
        let words = [
            "a1", "G7", "d2-d3", "a1-a4xb2", "c3xg4", "d2-d2", "D2-d2", "xb4", "c3Xg4", "a2", "1.",
            "12.", ".", "3", "7-8", "pass", "1-0", "d2!", "a1x", "b2-", "1.a1", "é",
        ];
        let read = |text: &str| {
            MoveText::parse(text).map(|it| (it.turns, it.result)).map_err(|it| it.to_string())
        };
        let mut dice = Dice::new(1);
        for _ in 0..20_000 {
            let word = |_| [*dice.pick(&words), *dice.pick(&[" ", " ", "\n", "  ", ""])].concat();
            let text = (0..4).map(word).join("");
            // A blank in front leaves it all to the whole parser.
            assert_eq!(read(&text), read(&format!(" {text}")), "{text:?}");
        }
    }
}
