//! The lines of a PGN file, with a look ahead.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

use crate::base::error::{Error, Result, bad_input};
use crate::base::input::file::OR_NAME_ENCODING;

/// Twice the longest game, so that a file with no end to its game cannot fill the memory.
pub const LONGEST_GAME: usize = 2 << 20;

pub struct PgnLines<R> {
    source: BufReader<R>,
    pub name: String,
    /// That of the line that was taken last.
    pub number: u64,
    ahead: VecDeque<String>,
    /// The last line ended in a carriage return, to which a line feed may still belong.
    awaits_line_feed: bool,
}

impl<R: Read> PgnLines<R> {
    pub fn new(source: R, name: &str) -> Self {
        let source = BufReader::with_capacity(1 << 16, source);
        let name = name.into();
        Self { source, name, number: 0, ahead: VecDeque::new(), awaits_line_feed: false }
    }

    pub fn take(&mut self) -> Result<Option<String>> {
        let line = self.ahead.pop_front().map_or_else(|| self.read(), |line| Ok(Some(line)))?;
        self.number += 1;
        Ok(line)
    }

    /// Whether the next brace, from `rest` of this line on, is one that closes.
    pub fn closes_comment(&mut self, rest: &str) -> Result<bool> {
        let closes = |text: &str| text.find(['{', '}']).map(|at| text[at..].starts_with('}'));
        let mut found = closes(rest).or(self.ahead.iter().find_map(|line| closes(line)));
        let mut bytes = 0;
        while found.is_none()
            && bytes < LONGEST_GAME
            && let Some(line) = self.read()?
        {
            (found, bytes) = (closes(&line), bytes + line.len());
            self.ahead.push_back(line);
        }
        Ok(found == Some(true))
    }

    /// Any kind of line end becomes `\n`.
    fn read(&mut self) -> Result<Option<String>> {
        let mut bytes = Vec::with_capacity(100);
        loop {
            let unreadable = |cause| bad_input!("cannot read {}: {cause}", self.name);
            let buffer = self.source.fill_buf().map_err(unreadable)?;
            if std::mem::take(&mut self.awaits_line_feed) && buffer.starts_with(b"\n") {
                self.source.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let (length, is_last) = (end.unwrap_or(buffer.len()), buffer.is_empty());
            bytes.extend_from_slice(&buffer[..length]);
            self.awaits_line_feed = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if is_last && bytes.is_empty() {
                return Ok(None);
            } else if is_last || end.is_some() {
                break;
            } else if bytes.len() > LONGEST_GAME {
                return Err(self.error("this line is over 2 MB long"));
            }
        }
        bytes.push(b'\n');
        let not_text = |_| {
            self.error(&format!("this line is not UTF-8: save the file as UTF-8{OR_NAME_ENCODING}"))
        };
        let line = String::from_utf8(bytes).map_err(not_text)?;
        // Joining files leaves byte-order marks between them, and on Windows an end-of-file mark.
        let is_plain = line.is_ascii() && !line.contains('\x1a');
        Ok(Some(if is_plain { line } else { line.replace(['\u{feff}', '\x1a'], "") }))
    }

    /// About the line that is being read.
    fn error(&self, message: &str) -> Error {
        bad_input!("{}:{}: {message}", self.name, self.number + self.ahead.len() as u64 + 1)
    }
}
