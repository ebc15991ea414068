//! One machine's share of a run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result, bad_input};
use crate::base::input::{quoted, whole};

/// Shard `index` of `count` takes every `count`th pair of each cell, so that shards cost alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// Counted from 1.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub fn if_partial(self) -> Option<Self> {
        (self != Self::WHOLE).then_some(self)
    }

    /// How many of a cell's pairs are this shard's.
    pub fn share(self, pairs: u64) -> u64 {
        (pairs + self.count - self.index) / self.count
    }

    /// The number, within its cell, of this shard's `nth` pair.
    pub fn pair(self, nth: u64) -> u64 {
        nth * self.count + self.index - 1
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (index, count) = text.split_once('/')?;
            let count = whole(count, 1..=1_000_000).ok()?;
            Some(Self { index: whole(index, 1..=count).ok()?, count })
        };
        read().ok_or_else(|| {
            bad_input!("expected I/N with I from 1 to N, such as 2/8, not {}", quoted(text))
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
