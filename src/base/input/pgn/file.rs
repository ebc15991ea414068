//! A PGN file, streamed one game at a time.

use std::io::{BufRead, BufReader, Read};

use unicode_normalization::UnicodeNormalization;

use super::main_line::{RESULTS, piece};
use crate::base::error::{Error, Result, bad_input};

/// Twice the longest game, so that a file with no end to its game cannot fill the memory.
const LONGEST_GAME: usize = 2 << 20;

pub struct PgnFile<R> {
    source: BufReader<R>,
    name: String,
    line: String,
    line_number: u64,
    /// How much of `line` has been read.
    used: usize,
    /// The last line ended in a carriage return, to which a line feed may still belong.
    awaits_line_feed: bool,
}

#[derive(Default)]
pub struct PgnGame {
    pub line: u64,
    pub tags: Vec<(String, String)>,
    /// All that is no tag, as it was written.
    pub moves: String,
    /// What the turns end in.
    pub result: Option<&'static str>,
}

/// Whether one of the lines of a text begins with a tag.
pub fn has_tags(text: &str) -> bool {
    text.split(['\n', '\r']).any(|line| tag(line.trim_start()).is_some())
}

/// The name and value of the tag that a text begins with, and what follows it.
fn tag(text: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = text.strip_prefix('[')?.split_once(['"', '“'])?;
    let is_name = !name.trim().is_empty()
        && name.trim().chars().all(|c| c.is_alphanumeric() || "_+#=:-".contains(c));
    // People leave quotes within a value unescaped, so it ends at one that a bracket follows.
    let mut is_escaped = false;
    let (end, quote) = rest.char_indices().find(|&(at, c)| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = c == '\\' && !was_escaped;
        !was_escaped
            && matches!(c, '"' | '”')
            && rest[at + c.len_utf8()..].trim_start().starts_with(']')
    })?;
    is_name.then(|| (name.trim(), &rest[..end], &rest[end + quote.len_utf8()..].trim_start()[1..]))
}

fn unescaped(value: &str) -> String {
    match value.is_ascii() && !value.contains('\\') {
        true => value.trim().to_owned(),
        // An accent can be stored in two ways, which must not make two names of one.
        false => value
            .trim()
            .split(r"\\")
            .map(|part| part.replace("\\\"", "\""))
            .collect::<Vec<_>>()
            .join(r"\")
            .nfc()
            .collect(),
    }
}

impl<R: Read> PgnFile<R> {
    pub fn new(source: R, name: &str) -> Self {
        let source = BufReader::with_capacity(1 << 16, source);
        Self {
            source,
            name: name.to_owned(),
            line: String::new(),
            line_number: 0,
            used: 0,
            awaits_line_feed: false,
        }
    }

    /// A game ends where a word follows its result, or a tag follows its turns or comes again.
    pub fn next_game(&mut self) -> Result<Option<PgnGame>> {
        let (mut game, mut has_words, mut depth, mut is_in_comment) =
            (PgnGame::default(), false, 0, false);
        let mut size = 0;
        while self.used < self.line.len() || self.read_line()? {
            let (is_line_start, rest) = (self.used == 0, &self.line[self.used..]);
            let text = rest.trim_start();
            if let Some((name, value, after)) =
                tag(text).filter(|_| is_line_start || !is_in_comment)
            {
                if has_words || is_in_comment || game.tags.iter().any(|tag| tag.0 == name) {
                    break;
                }
                game.line = if game.tags.is_empty() { self.line_number } else { game.line };
                game.tags.push((name.to_owned(), unescaped(value)));
                (size, self.used) =
                    (size + 1000 + value.len(), self.line.len() - after.trim_start().len());
            } else {
                let piece = match text {
                    "" => text,
                    _ if is_in_comment => text.split_inclusive('}').next().unwrap_or(text),
                    _ if is_line_start && text.starts_with('%') => {
                        game.moves.push(';');
                        text
                    }
                    _ => piece(text),
                };
                match piece.as_bytes() {
                    _ if is_in_comment => is_in_comment = !piece.ends_with('}'),
                    [] | [b';' | b'%' | b'$', ..] => {}
                    [b'{', ..] => is_in_comment = !piece.ends_with('}'),
                    b"(" => depth += 1,
                    b")" => depth = i32::max(depth - 1, 0),
                    _ if depth > 0 => {}
                    _ if game.result.is_some() => break,
                    _ => {
                        game.line = if game.line == 0 { self.line_number } else { game.line };
                        (has_words, game.result) =
                            (true, RESULTS.into_iter().find(|result| *result == piece));
                    }
                }
                let length = rest.len() - text.len() + piece.len();
                game.moves += &rest[..length];
                (size, self.used) = (size + length, self.used + length);
            }
            if size > LONGEST_GAME {
                return Err(self.error("this game is over 2 MB long: is a comment left open?"));
            }
        }
        let is_game = has_words || !game.tags.is_empty() || is_in_comment || depth > 0;
        Ok(is_game.then_some(PgnGame {
            line: if game.line == 0 { self.line_number } else { game.line },
            ..game
        }))
    }

    /// `false` at the end of the file. Any kind of line end becomes `\n`.
    fn read_line(&mut self) -> Result<bool> {
        let mut bytes = std::mem::take(&mut self.line).into_bytes();
        bytes.clear();
        (self.line_number, self.used) = (self.line_number + 1, 0);
        loop {
            let buffer = self
                .source
                .fill_buf()
                .map_err(|cause| bad_input!("cannot read {}: {cause}", self.name))?;
            if std::mem::take(&mut self.awaits_line_feed) && buffer.starts_with(b"\n") {
                self.source.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let (length, is_last) = (end.unwrap_or(buffer.len()), buffer.is_empty());
            bytes.extend_from_slice(&buffer[..length]);
            self.awaits_line_feed = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            match () {
                () if is_last && bytes.is_empty() => return Ok(false),
                () if is_last || end.is_some() => break,
                () if bytes.len() > LONGEST_GAME => {
                    return Err(self.error("this line is over 2 MB long"));
                }
                () => {}
            }
        }
        bytes.push(b'\n');
        self.line = String::from_utf8(bytes)
            .map_err(|_| self.error("this line is not UTF-8: save the file as UTF-8"))?;
        Ok(true)
    }

    fn error(&self, message: &str) -> Error {
        bad_input!("{}:{}: {message}", self.name, self.line_number)
    }
}
