//! Single values: names from a list, numbers and truth values.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

use crate::base::error::{Error, Result, bad_input};

/// A small set of values, each with one name in input and output.
pub trait Named: Copy + PartialEq + 'static {
    /// What one of these is called in a message.
    const KIND: &'static str;
    const NAMES: &'static [(&'static str, Self)];

    fn name(self) -> &'static str {
        let entry = Self::NAMES.iter().find(|(_, value)| *value == self);
        entry.expect("every value has a name").0
    }

    fn from_name(text: &str) -> Result<Self> {
        choose(Self::KIND, text, Self::NAMES).copied()
    }

    fn all() -> impl Iterator<Item = Self> {
        Self::NAMES.iter().map(|(_, value)| *value)
    }
}

/// Makes an enum [`Named`], from what one is called and the name of each variant.
macro_rules! named {
    ($type:ty, $kind:literal: $($name:literal => $variant:ident $(($inner:expr))?),+ $(,)?) => {
        impl $crate::base::input::Named for $type {
            const KIND: &str = $kind;
            const NAMES: &[(&str, Self)] = &[$(($name, Self::$variant $(($inner))?)),+];
        }
    };
}
pub(crate) use named;

/// Looks a name up, in any letter case.
pub fn choose<'a, T>(kind: &str, text: &str, choices: &'a [(&str, T)]) -> Result<&'a T> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    let names = choices.iter().map(|(name, _)| *name);
    found.map(|(_, value)| value).ok_or_else(|| unknown(kind, text, names))
}

/// The error for a name that is not known, offering the nearest that is.
pub fn unknown<'a>(kind: &str, text: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    unknown_among(kind, text, known.into_iter().collect())
}

/// Not generic, so that it is compiled once.
fn unknown_among(kind: &str, text: &str, known: Vec<&str>) -> Error {
    let typed: String = text.trim().to_lowercase().chars().take(60).collect();
    let likeness = |name: &str| {
        let name = &name.to_lowercase();
        let begins_alike = typed.len() > 2 && name.starts_with(&typed);
        strsim::normalized_damerau_levenshtein(&typed, name) + f64::from(begins_alike) / 2.0
    };
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = match nearest {
        Some(name) if likeness(name) >= 0.5 => format!(" Did you mean `{name}`?"),
        _ => String::new(),
    };
    bad_input!("unknown {kind} {}.{hint} Expected one of: {}", quoted(text), known.join(", "))
}

/// A name with one plain space wherever it has any, and with nothing that cannot be seen.
pub fn respaced(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !name.contains("  ") {
        return name.trim().into();
    }
    let seen = name.replace(['\u{ad}', '\u{200b}', '\u{2060}', '\u{feff}'], "");
    itertools::join(seen.split_whitespace(), " ").into()
}

/// A name with its spacing and its letter case taken out, in any script.
pub fn folded(name: &str) -> String {
    match respaced(name) {
        name if name.is_ascii() => name.to_ascii_lowercase(),
        name => name.to_uppercase().to_lowercase().nfc().collect(),
    }
}

pub fn is_same_name(one: &str, other: &str) -> bool {
    let is_word = |name: &str| name.bytes().all(|byte| byte.is_ascii_graphic());
    one.eq_ignore_ascii_case(other)
        || !(is_word(one) && is_word(other)) && folded(one) == folded(other)
}

/// Users' text as it appears in a message: short, and with no control characters.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    let shown: String = text.trim().chars().take(LONGEST).map(printable).collect();
    let cut = if text.trim().chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("`{shown}{cut}`")
}

/// A whole number, which may also be written as `1_000_000` or `1e6`.
pub fn whole<T>(text: &str, range: RangeInclusive<T>) -> Result<T>
where
    T: TryFrom<i128> + PartialOrd + Display,
{
    let digits = text.trim().replace('_', "");
    let exact_float = || {
        let value: f64 = digits.parse().ok()?;
        // `1.000` is a thousand in much of the world, so a point needs an exponent.
        let plain = digits.contains(['e', 'E']) || digits.ends_with(".0");
        (plain && value.fract() == 0.0 && value.abs() < 9e15).then_some(value as i128)
    };
    let value = digits.parse().ok().or_else(exact_float).and_then(|n| T::try_from(n).ok());
    value.filter(|n| range.contains(n)).ok_or_else(|| {
        let (low, high) = (range.start(), range.end());
        bad_input!("expected a whole number from {low} to {high}, not {}", quoted(text))
    })
}

pub fn number(text: &str, range: RangeInclusive<f64>) -> Result<f64> {
    let value = text.trim().parse().ok().filter(|x| range.contains(x));
    // Adding zero turns -0 into 0, so that each number has one spelling.
    value.map(|x: f64| x + 0.0).ok_or_else(|| {
        let (low, high) = (range.start(), range.end());
        bad_input!("expected a number from {low} to {high}, not {}", quoted(text))
    })
}

pub fn boolean(text: &str) -> Result<bool> {
    choose("value", text, &[("true", true), ("false", false)]).copied()
}

/// Stores a [`Named`] type by its name.
macro_rules! serde_by_name {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str($crate::base::input::Named::name(*self))
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let name = String::deserialize(from)?;
                $crate::base::input::Named::from_name(&name).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_by_name;
