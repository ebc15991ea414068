//! A command line for people to copy.

use std::fmt;

use itertools::Itertools;

use crate::render::table::printable;

/// The words after `millstat`.
pub struct CommandLine(Vec<String>);

impl CommandLine {
    pub fn new(command: &str) -> Self {
        Self(vec![command.into()])
    }

    pub fn with(mut self, words: impl IntoIterator<Item = impl ToString>) -> Self {
        self.0.extend(words.into_iter().map(|word| word.to_string()));
        self
    }

    /// Once for each value, and so not at all for none.
    pub fn flag(self, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        self.with(values.into_iter().flat_map(|value| [format!("--{name}"), value.to_string()]))
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let quoted = |word: &String| {
            let word = printable(word);
            // The crate would also quote the `=` and `,` of an engine's settings.
            let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./:=,+".contains(c));
            if is_plain { word } else { shlex::try_quote(&word).unwrap_or_default().into() }
        };
        write!(f, "millstat {}", self.0.iter().map(quoted).format(" "))
    }
}
