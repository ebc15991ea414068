//! The options that an engine lists, and whether a value suits one.

use std::ops::RangeInclusive;

use crate::base::error::{Locate, Result};
use crate::base::input::{boolean, choose, unknown, whole};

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
                let choices: Vec<_> = self
                    .kind
                    .split(" var ")
                    .skip(1)
                    .map(|choice| (choice.trim(), choice.trim()))
                    .collect();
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
