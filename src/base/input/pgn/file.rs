//! A PGN file, streamed one game at a time.
//!
//! A game goes from its tags to its turns to its result. Whatever cannot come next in it begins
//! the next game, so that a bad game spoils no other.

use std::io::Read;

use super::lines::{LONGEST_GAME, PgnLines};
use super::main_line::{RESULTS, piece};
use super::tag::{Tag, bad_tag, tag, unescaped};
use crate::base::error::{Result, bad_input};
use crate::base::input::value::quoted;

pub struct PgnFile<R> {
    lines: PgnLines<R>,
    line: String,
    /// How much of `line` has been read.
    used: usize,
    follows_blank_line: bool,
    /// Tags that have turned out to be the next game's.
    carried: Vec<Tag>,
}

#[derive(Default)]
pub struct PgnGame {
    pub line: u64,
    pub tags: Vec<Tag>,
    /// All that is no tag, as it was written.
    pub moves: String,
    /// What the turns end in.
    pub result: Option<&'static str>,
    /// On its bad tags.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum PgnState {
    Tags,
    /// Within so many variations.
    Turns(u32),
    AfterResult,
}

enum PgnToken<'a> {
    Tag {
        name: &'a str,
        value: &'a str,
        is_bad: bool,
    },
    /// A comment that goes on in the next line.
    OpenComment,
    /// Blanks, a comment, or a mark such as `$10`.
    Remark,
    /// A line that begins with `%`.
    Escape,
    VariationStart,
    VariationEnd,
    /// Or several, if none of them is a result.
    Word(&'a str),
}

/// The first token of the rest of a line, and how much of that it takes.
fn token(
    rest: &str,
    is_in_comment: bool,
    is_line_start: bool,
    state: PgnState,
) -> (PgnToken<'_>, usize) {
    let text = rest.trim_start();
    let may_be_bad_tag = is_line_start || !matches!(state, PgnState::Turns(_));
    let tags = || match tag(text) {
        Some(good) => Some((good, false)),
        None => bad_tag(text).filter(|_| may_be_bad_tag).map(|bad| (bad, true)),
    };
    let (token, length) = match text.as_bytes() {
        [] => (if is_in_comment { PgnToken::OpenComment } else { PgnToken::Remark }, 0),
        [first, ..] if is_in_comment || *first == b'{' => match text.find('}') {
            Some(end) => (PgnToken::Remark, end + 1),
            None => (PgnToken::OpenComment, text.len()),
        },
        [b'[', ..] if let Some(((name, value, after), is_bad)) = tags() => {
            (PgnToken::Tag { name, value, is_bad }, text.len() - after.trim_start().len())
        }
        [b'%', ..] if is_line_start => (PgnToken::Escape, text.len()),
        [b';' | b'$', ..] => (PgnToken::Remark, piece(text).len()),
        [b'(', ..] => (PgnToken::VariationStart, 1),
        [b')', ..] => (PgnToken::VariationEnd, 1),
        _ => {
            let words = plain_words(text).unwrap_or_else(|| piece(text));
            (PgnToken::Word(words), words.len())
        }
    };
    (token, rest.len() - text.len() + length)
}

/// The start of a line of turns, up to the last space before anything that may be more than a turn or its number.
fn plain_words(text: &str) -> Option<&str> {
    let is_plain = |pair: &[u8]| {
        let is_in_move = pair[0] == b'-' && pair[1] > b'9';
        pair[0].is_ascii_alphanumeric() | (pair[0] == b' ') | (pair[0] == b'.') | is_in_move
    };
    let length = text.as_bytes().windows(2).take_while(|pair| is_plain(pair)).count();
    text[..length].rfind(' ').map(|end| &text[..end])
}

impl<R: Read> PgnFile<R> {
    pub fn new(source: R, name: &str) -> Self {
        let (line, used, follows_blank_line, carried) = Default::default();
        Self { lines: PgnLines::new(source, name), line, used, follows_blank_line, carried }
    }

    pub fn next_game(&mut self) -> Result<Option<PgnGame>> {
        use PgnState::{AfterResult, Tags, Turns};

        let mut game = PgnGame { tags: std::mem::take(&mut self.carried), ..PgnGame::default() };
        let (mut state, mut is_in_comment, mut size) = (Tags, false, 0);
        while self.carried.is_empty() && self.has_more()? {
            let (rest, line) = (&self.line[self.used..], self.lines.number);
            // A comment may quote tags. If it never closes, they are the next game's.
            if is_in_comment
                && self.used == 0
                && tag(rest.trim_start()).is_some()
                && !self.lines.closes_comment(rest)?
            {
                break;
            }
            let (token, length) = token(rest, is_in_comment, self.used == 0, state);
            is_in_comment = matches!(token, PgnToken::OpenComment);
            state = match (state, &token) {
                (Tags, &PgnToken::Tag { name, value, is_bad }) => {
                    if is_bad {
                        let (file, written) = (&self.lines.name, quoted(&rest[..length]));
                        game.notes.push(format!(
                            "{file}:{line}: {written} is no proper tag, and is read as `[{name} \"{value}\"]`"
                        ));
                    }
                    let is_set_apart = self.follows_blank_line;
                    game.tags.push(Tag {
                        name: name.into(),
                        value: unescaped(value),
                        line,
                        is_set_apart,
                    });
                    self.carried = next_games_tags(&mut game.tags);
                    size += 1000;
                    Tags
                }
                (Turns(_) | AfterResult, PgnToken::Tag { .. })
                | (AfterResult, PgnToken::Word(_)) => break,
                (Tags | Turns(0), PgnToken::Word(word)) => {
                    game.line = if game.line == 0 { line } else { game.line };
                    game.result = RESULTS.into_iter().find(|result| result == word);
                    if game.result.is_some() { AfterResult } else { Turns(0) }
                }
                (Turns(depth), PgnToken::VariationStart) => Turns(depth + 1),
                (Tags | AfterResult, PgnToken::VariationStart) => Turns(1),
                (Turns(1), PgnToken::VariationEnd) if game.result.is_some() => AfterResult,
                (Turns(depth), PgnToken::VariationEnd) => Turns(depth.saturating_sub(1)),
                (state, _) => state,
            };
            match token {
                PgnToken::Tag { .. } => {}
                PgnToken::Escape => game.moves.extend([";", &rest[..length]]),
                _ => game.moves += &rest[..length],
            }
            (size, self.used) = (size + length, self.used + length);
            if size > LONGEST_GAME {
                return Err(bad_input!(
                    "{}:{line}: this game is over 2 MB long: is a comment left open?",
                    self.lines.name
                ));
            }
        }
        let turns_begin = if game.line > 0 { game.line } else { self.lines.number };
        game.line = game.tags.first().map_or(turns_begin, |tag| tag.line);
        Ok((state != Tags || is_in_comment || !game.tags.is_empty()).then_some(game))
    }

    /// Takes the next line if this one is used up.
    fn has_more(&mut self) -> Result<bool> {
        if self.used == self.line.len() {
            self.follows_blank_line = self.line.trim_start().is_empty();
            (self.line, self.used) = (self.lines.take()?.unwrap_or_default(), 0);
        }
        Ok(!self.line.is_empty())
    }
}

/// A game may repeat a tag, and it may lack turns. Another has begun where both players come
/// again, or the first tag does after a blank line. This takes that game's tags away.
fn next_games_tags(tags: &mut Vec<Tag>) -> Vec<Tag> {
    let (last, earlier) = tags.split_last().expect("one has just been added");
    if !earlier.iter().any(|tag| tag.name == last.name) {
        return Vec::new();
    }
    let again =
        |name: &str| (0..tags.len()).filter(|&at| tags[at].name.eq_ignore_ascii_case(name)).nth(1);
    let players = again("White").zip(again("Black")).map(|(white, black)| white.min(black));
    let start = match players {
        Some(player) => again(&tags[0].name).map_or(player, |first| first.min(player)),
        None if last.is_set_apart && last.name == tags[0].name => earlier.len(),
        None => tags.len(),
    };
    tags.split_off(start)
}
