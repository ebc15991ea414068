//! Estimates with their intervals, and numbers as people read them.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::stats::{Interval, IntervalEstimate};

/// A value and the ends of its interval: the three columns that most tables share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub estimate: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Bounds {
    pub fn new(estimate: Option<f64>, interval: Option<Interval>) -> Self {
        Self { estimate, low: interval.map(|it| it.low), high: interval.map(|it| it.high) }
    }

    pub fn bare(estimate: impl Into<Option<f64>>) -> Self {
        Self::new(estimate.into(), None)
    }

    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        let [estimate, low, high] = [self.estimate, self.low, self.high].map(|it| it.map(&rising));
        Self { estimate, low, high }
    }

    pub fn negated(self) -> Self {
        Self { low: self.high, high: self.low, ..self }.map(|value| -value)
    }

    /// The other side's share.
    pub fn complement(self) -> Self {
        self.negated().map(|share| 1.0 + share)
    }

    pub fn interval(self) -> Option<Interval> {
        Some(Interval { low: self.low?, high: self.high? })
    }

    /// Whether even an interval twice as wide would leave this value out.
    pub fn is_far_from(self, other: f64) -> bool {
        let Some((value, Interval { low, high })) = self.estimate.zip(self.interval()) else {
            return false;
        };
        2.0 * low - value > other || 2.0 * high - value < other
    }

    /// Its only finite end, rounded outwards to a whole number.
    pub fn one_sided(self) -> Option<OneSided> {
        let Interval { low, high } = self.interval()?;
        match (low.is_finite(), high.is_finite()) {
            (true, false) => Some(OneSided::AtLeast(low.floor() + 0.0)),
            (false, true) => Some(OneSided::AtMost(high.ceil() + 0.0)),
            (true, true) | (false, false) => None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum OneSided {
    AtLeast(f64),
    AtMost(f64),
}

impl From<IntervalEstimate> for Bounds {
    fn from(estimate: IntervalEstimate) -> Self {
        Self::new(estimate.value, estimate.interval)
    }
}

pub fn thousands(number: u64) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    itertools::join(groups, ",")
}

/// `1 game` or `1,000 games`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// `1 game is` or `2 games are`, with the verb for one and for many.
pub fn counted_with(count: impl TryInto<u64>, noun: &str, [one, many]: [&str; 2]) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {}", counted(count, noun), if count == 1 { one } else { many })
}

/// `a, b and c`, cut short after a few.
pub fn listed(items: &[impl fmt::Display]) -> String {
    listed_up_to(6, items)
}

pub fn listed_up_to(most: usize, items: &[impl fmt::Display]) -> String {
    match items {
        _ if items.len() > most => {
            format!("{} and {} more", items[..most].iter().join(", "), items.len() - most)
        }
        [others @ .., last] if !others.is_empty() => {
            format!("{} and {last}", others.iter().join(", "))
        }
        _ => items.iter().join(""),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// More than any sample supports, and few enough that the last bits of a platform's logarithm do not show.
pub(super) fn to_ten_digits(number: f64) -> f64 {
    // Such as a game's score, of which a table may have millions.
    let is_short = number.abs() < 1e9 && (2.0 * number).fract() == 0.0;
    0.0 + if is_short { number } else { format!("{number:.9e}").parse().unwrap_or(number) }
}

/// A given share as a percentage, with no needless zeros.
pub fn percent(share: f64) -> String {
    Unit::Percent.exactly(share)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// For a share.
    Percent,
    /// For a difference between shares.
    Points,
    Plain,
}

impl Unit {
    pub fn scale(self) -> f64 {
        if self == Self::Plain { 1.0 } else { 100.0 }
    }

    pub fn suffix(self) -> &'static str {
        match self {
            Self::Percent => "%",
            Self::Points => " points",
            Self::Plain => "",
        }
    }

    /// A value that was given and not measured.
    pub fn exactly(self, value: f64) -> String {
        format!("{}{}", (value * self.scale() * 1e4).round() / 1e4 + 0.0, self.suffix())
    }

    pub fn round(self, bounds: impl Into<Bounds>) -> Rounded {
        Rounded { bounds: bounds.into(), unit: self }
    }
}

/// An estimate with enough decimals to tell its interval's ends apart: `70.2% (68.1 to 72.3)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounded {
    bounds: Bounds,
    pub unit: Unit,
}

impl Rounded {
    /// As papers set it, `70.2 (68.1–72.3)`. A dash next to a minus sign would be misread.
    pub fn for_print(&self, with_unit: bool) -> String {
        let is_signed = self.bounds.low.is_some_and(|low| low < 0.0);
        let suffix = if with_unit { self.unit.suffix() } else { "" };
        let text = self.spell(suffix, if is_signed { " to " } else { "–" });
        text.replace('-', "−").replace("inf", "∞")
    }

    fn spell(&self, suffix: &str, between: &str) -> String {
        let Some(value) = self.bounds.estimate else { return "-".into() };
        let (interval, scale) = (self.bounds.interval(), self.unit.scale());
        let half_width = interval.map_or(1.0, |interval| interval.half_width() * scale);
        let decimals = match half_width {
            ..=0.0 | 0.3.. => usize::from(self.unit != Unit::Plain || half_width < 10.0),
            0.03.. => 2,
            0.003.. => 3,
            _ => 4,
        };
        let number = |number: f64| {
            // As in the CSV file, so that a half is rounded alike in the terminal and on the page.
            let text = format!("{:.decimals$}", to_ten_digits(number) * scale);
            if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
        };
        let ends = interval.map(|it| format!(" ({}{between}{})", number(it.low), number(it.high)));
        format!("{}{suffix}{}", number(value), ends.unwrap_or_default())
    }
}

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.spell(self.unit.suffix(), " to "))
    }
}
