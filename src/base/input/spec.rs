//! The `name:key=value,key=value` form that variants and engines share.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::value::quoted;
use crate::base::error::{Result, bad_input};

/// A name with settings. Parsing one never opens a file, so it is safe on anyone's text.
pub trait Spec: Meaning {
    fn spelling(&self) -> Spelling;
}

/// What a [`Name`] may stand for.
pub trait Meaning: FromStr {
    /// Whether one can begin so. Refusing a text takes far longer, as that looks for a likely slip.
    fn has_name(name: &str) -> bool;
}

/// The canonical way to write a spec.
#[derive(Clone, Debug)]
pub struct Spelling {
    pub name: String,
    pub settings: Vec<(String, String)>,
}

impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let settings = self.settings.iter().map(|(key, value)| format!("{key}={value}"));
        let colon = if self.settings.is_empty() { "" } else { ":" };
        write!(f, "{}{colon}{}", self.name, settings.format(","))
    }
}

/// A spec, with the settings that its author wrote out. No axis overrides those.
#[derive(Clone, Default)]
pub struct Stated<T> {
    pub spec: T,
    pub keys: Vec<String>,
}

impl<T> Stated<T> {
    pub fn states(&self, key: &str) -> bool {
        self.keys.iter().any(|stated| stated == key)
    }
}

/// A name in a table or a manifest. It may be a person's or another program's, so it prints as it
/// was written, and has a meaning only if it is one of ours.
#[derive(Clone, Debug)]
pub struct Name<T> {
    text: String,
    /// Most names in a long table are never asked for theirs.
    meaning: OnceLock<Option<Arc<T>>>,
}

impl<T> Name<T> {
    pub fn new(text: impl ToString) -> Self {
        Self { text: text.to_string(), meaning: OnceLock::new() }
    }
}

impl<T: Meaning> Name<T> {
    pub fn meaning(&self) -> Option<&T> {
        let may_be_ours = || T::has_name(split_name(self).0.trim());
        let parse = || may_be_ours().then(|| self.text.parse().ok().map(Arc::new))?;
        self.meaning.get_or_init(parse).as_deref()
    }
}

impl<T: Spec> Name<T> {
    /// The name with some settings left out, as for a line along which they vary.
    pub fn without(&self, keys: &[&str]) -> String {
        // A program is known only by how it is written.
        let as_written = || {
            let (name, settings) = split_spec(self).ok()?;
            let settings =
                settings.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
            Some(Spelling { name: name.into(), settings })
        };
        let Some(mut spelling) = self.meaning().map(Spec::spelling).or_else(as_written) else {
            return self.to_string();
        };
        // The axis of a program's option may begin with the program's name.
        let prefix = plain_key(&spelling.name) + "_";
        let is_left_out = |key: &str| {
            let own = plain_key(key).replace(' ', "_");
            keys.iter().any(|&it| it == own || it.strip_prefix(&prefix) == Some(&own))
        };
        match spelling.settings.extract_if(.., |(key, _)| is_left_out(key)).count() {
            0 => self.to_string(),
            _ => spelling.to_string(),
        }
    }
}

impl<T> std::ops::Deref for Name<T> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl<T> AsRef<str> for Name<T> {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<T> FromStr for Name<T> {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self::new(text))
    }
}

impl<T> Default for Name<T> {
    fn default() -> Self {
        Self::new("")
    }
}

impl<T> PartialEq for Name<T> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<T> fmt::Display for Name<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self)
    }
}

impl<T> Serialize for Name<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self)
    }
}

impl<'de, T> Deserialize<'de> for Name<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from).map(Self::new)
    }
}

/// A key in lower case, and with `_` for `-`.
pub fn plain_key(key: &str) -> String {
    key.trim().to_lowercase().replace('-', "_")
}

/// Begins the name of a program as it was in a commit: `git:REV:PATH`.
pub const GIT: &str = "git:";

/// An engine that is declared as `git` has a setting where this has its revision.
pub fn is_from_git(spec: &str) -> bool {
    let revision = spec.strip_prefix(GIT).and_then(|rest| rest.split(':').next());
    revision.is_some_and(|revision| !revision.contains('='))
}

/// A name, and all that follows its colon. The colon of a drive, as in `C:\bots`, is part of the name,
/// as are the two of `git:REV:PATH`.
pub fn split_name(spec: &str) -> (&str, &str) {
    let own_colons = if is_from_git(spec) { 2 } else { 0 };
    let mut colons = spec.match_indices(':').map(|(at, _)| at).skip(own_colons);
    let colon = colons.find(|&at| !spec[at + 1..].starts_with(['/', '\\']));
    colon.map_or((spec, ""), |at| (&spec[..at], &spec[at + 1..]))
}

/// Splits a spec into its name and its settings, whose keys come back as they were written.
pub fn split_spec(spec: &str) -> Result<(&str, Vec<(&str, &str)>)> {
    let (name, rest) = split_name(spec);
    let mut settings: Vec<(&str, &str)> = Vec::new();
    for part in rest.split(',').filter(|part| !part.trim().is_empty()) {
        let Some((key, value)) = part.split_once('=') else {
            return Err(bad_input!("{} has no value: write settings as key=value", quoted(part)));
        };
        if settings.iter().any(|(earlier, _)| plain_key(earlier) == plain_key(key)) {
            return Err(bad_input!("{} is set twice in {}", quoted(key), quoted(spec)));
        }
        if settings.len() == 100 {
            return Err(bad_input!("{} has too many settings", quoted(spec)));
        }
        settings.push((key.trim(), value.trim()));
    }
    Ok((name.trim(), settings))
}
