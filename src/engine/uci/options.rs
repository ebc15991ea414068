//! The options that an engine lists, and whether a value suits one.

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

    /// What gives it a value. A button has none, and is pressed unless the value is `false`.
    pub fn command(&self, value: &str) -> Option<String> {
        let command = format!("setoption name {}", self.name);
        match self.kind.starts_with("button") {
            true => boolean(value).unwrap_or(true).then_some(command),
            false => Some(format!("{command} value {value}")),
        }
    }

    fn check(&self, value: &str) -> Result<()> {
        let bound =
            |word| self.kind.split_whitespace().skip_while(|it| *it != word).nth(1)?.parse().ok();
        match self.kind.split_whitespace().next() {
            Some("check") => boolean(value).map(drop),
            Some("spin") => {
                whole(value, bound("min").unwrap_or(i64::MIN)..=bound("max").unwrap_or(i64::MAX))
                    .map(drop)
            }
            Some("combo") => {
                let choices: Vec<_> =
                    self.kind.split(" var ").skip(1).map(|choice| (choice.trim(), ())).collect();
                choose("value", value, &choices).copied()
            }
            _ => Ok(()),
        }
    }
}

/// The option as it is listed, unless there is none such or it does not take this value.
pub fn check_option<'a>(
    listed: &'a [ListedOption],
    name: &str,
    value: &str,
) -> Result<&'a ListedOption> {
    let option = listed.iter().find(|option| option_key(&option.name) == option_key(name));
    let option =
        option.ok_or_else(|| unknown("option", name, listed.iter().map(|option| &*option.name)))?;
    option.check(value).at(format_args!("`{}`", option.name)).map(|()| option)
}
