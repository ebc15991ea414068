//! Columns whose shape only the experiment knows.

use std::fmt::Display;
use std::str::FromStr;

use itertools::Itertools;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::value::Value;

/// Columns with names of their own, such as the axes.
#[derive(Clone, Debug, Default)]
pub struct NamedColumns(pub Vec<(String, Value)>);

impl Serialize for NamedColumns {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

/// One column that lists words, with spaces between.
#[derive(Clone, Debug, Default)]
pub struct Words<T>(pub Vec<T>);

impl<T: Display> Serialize for Words<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&self.0.iter().format(" "))
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Words<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let words: Result<_, _> =
            String::deserialize(from)?.split_whitespace().map(str::parse).collect();
        words.map(Self).map_err(D::Error::custom)
    }
}
