//! One tag, such as `[White "North"]`.

use unicode_normalization::UnicodeNormalization;

pub struct Tag {
    pub name: String,
    pub value: String,
    pub line: u64,
    /// A blank line stands before it.
    pub is_set_apart: bool,
}

/// Whether one of the lines of a text begins with a tag.
pub fn has_tags(text: &str) -> bool {
    text.split(['\n', '\r']).any(|line| tag(line.trim_start()).is_some())
}

/// The name and value of the tag that a text begins with, and what follows it.
pub(super) fn tag(text: &str) -> Option<(&str, &str, &str)> {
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

pub(super) fn unescaped(value: &str) -> String {
    if value.is_ascii() && !value.contains('\\') {
        return value.trim().to_owned();
    }
    let parts = value.trim().split(r"\\").map(|part| part.replace("\\\"", "\""));
    // An accent can be stored in two ways, which must not make two names of one.
    itertools::join(parts, r"\").nfc().collect()
}

/// The same for a tag that lacks a quotation mark or a bracket.
pub(super) fn bad_tag(text: &str) -> Option<(&str, &str, &str)> {
    let inside = text.strip_prefix('[')?.trim_start();
    let (inside, after) = inside.split_once(']').unwrap_or((inside, ""));
    let name_end = inside.find(|c: char| !c.is_alphanumeric() && c != '_');
    let (name, value) = inside.split_at(name_end.unwrap_or(inside.len()));
    let value = value.trim_matches(|c: char| c.is_whitespace() || "\"'“”=:".contains(c));
    name.starts_with(char::is_alphabetic).then_some((name, value, after))
}
