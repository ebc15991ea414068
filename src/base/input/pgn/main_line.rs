//! The words of a game's main line.

use crate::base::error::{Result, bad_input};

/// `0-0` is for a game to which neither player came.
pub const RESULTS: [&str; 6] = ["1-0", "0-1", "1/2-1/2", "½-½", "*", "0-0"];

#[derive(Clone)]
pub struct MainLine<'a> {
    rest: &'a str,
    /// A comment, a variation or a mark such as `$10` has been passed over.
    pub is_annotated: bool,
}

/// What a text that has no blank in front begins with: a word, a bracket, or a comment, which
/// may be left open.
#[inline]
pub(super) fn piece(text: &str) -> &str {
    let bytes = text.as_bytes();
    let ends_word =
        |c: char| c.is_whitespace() || matches!(c, '{' | '}' | '(' | ')' | ';' | '$' | '[');
    let length = match bytes[0] {
        b'{' => memchr::memchr(b'}', bytes).map(|end| end + 1),
        b';' => memchr::memchr2(b'\n', b'\r', bytes),
        b'(' | b')' | b'}' => Some(1),
        _ => text.char_indices().find(|&(at, c)| at > 0 && ends_word(c)).map(|(at, _)| at),
    };
    &text[..length.unwrap_or(text.len())]
}

impl<'a> MainLine<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, is_annotated: false }
    }

    pub fn next_word(&mut self) -> Result<Option<&'a str>> {
        let mut depth = 0;
        loop {
            let text = self.rest.trim_start();
            if text.is_empty() {
                return match depth {
                    0 => Ok(None),
                    _ => Err(bad_input!("a variation's `(` is never closed")),
                };
            }
            let mut piece = piece(text);
            // A move number may be written as `1)`.
            if depth == 0
                && text[piece.len()..].starts_with(')')
                && piece.bytes().all(|byte| byte.is_ascii_digit())
            {
                piece = &text[..=piece.len()];
            }
            self.rest = &text[piece.len()..];
            match piece.as_bytes() {
                [b'{', .., b'}'] | [b';', ..] => {}
                [b'{', ..] => return Err(bad_input!("a comment's `{{` is never closed")),
                [b'$', number @ ..]
                    if !number.is_empty() && number.iter().all(u8::is_ascii_digit) => {}
                b"(" => depth += 1,
                b")" if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                _ => return Ok(Some(piece)),
            }
            self.is_annotated = true;
        }
    }
}
