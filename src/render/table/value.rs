//! One cell of a table, and keeping users' text mere text wherever it is written.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

use super::rounded::{Rounded, to_ten_digits};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Undefined, or not applicable.
    Empty,
    Text(String),
    Whole(i128),
    Real(f64),
    Truth(bool),
    Rounded(Rounded),
    /// What only JSON can hold, such as a list.
    Json(serde_json::Value),
}

/// A row of anything that converts to a [`Value`].
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::render::table::Value::from($value)),*] };
}
pub(crate) use row;

impl Value {
    /// The value that a CSV cell or an axis holds, going by how it is spelt.
    pub fn infer(text: &str) -> Self {
        let number = text.parse().map(Self::Whole).or_else(|_| text.parse().map(Self::Real));
        let value = number.ok().or_else(|| text.parse().map(Self::Truth).ok());
        // Only where nothing is lost, so that a name such as `007` or `1e5` stays as it is.
        value.filter(|value| value.text() == text && text != "NaN").unwrap_or_else(|| text.into())
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) => text.into(),
            Self::Whole(number) => number.to_string().into(),
            Self::Real(number) => match to_ten_digits(*number) {
                tiny if tiny != 0.0 && tiny.abs() < 1e-5 => format!("{tiny:e}").into(),
                number => number.to_string().into(),
            },
            Self::Truth(truth) => truth.to_string().into(),
            Self::Rounded(rounded) => rounded.to_string().into(),
            Self::Json(json) => json.to_string().into(),
        }
    }

    pub fn into_csv_text(self) -> String {
        match self {
            Self::Text(text) if !is_formula(&text) => text,
            Self::Text(_) | Self::Rounded(_) if is_formula(&self.text()) => {
                format!("'{}", self.text())
            }
            other => other.text().into_owned(),
        }
    }

    /// As JSON spells it. That has no infinity, which is therefore written as text.
    pub(super) fn json(&self) -> String {
        let text = self.text();
        match self {
            Self::Empty => "null".into(),
            Self::Json(_) | Self::Whole(_) | Self::Truth(_) => text.into(),
            Self::Real(number) if number.is_finite() => text.into(),
            Self::Real(_) | Self::Text(_) | Self::Rounded(_) => {
                serde_json::to_string(&text).expect("any text can be written")
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Empty => to.serialize_none(),
            Self::Text(_) | Self::Rounded(_) | Self::Json(_) => to.serialize_str(&self.text()),
            Self::Whole(number) => to.serialize_i128(*number),
            Self::Real(number) => to.serialize_f64(*number),
            Self::Truth(truth) => to.serialize_bool(*truth),
        }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_nan() { Self::Empty } else { Self::Real(number) }
    }
}

impl From<Rounded> for Value {
    fn from(rounded: Rounded) -> Self {
        Self::Rounded(rounded)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Truth(truth)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text) }
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Value {
    fn from(text: &T) -> Self {
        text.as_ref().to_owned().into()
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

macro_rules! whole_values {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            fn from(number: $type) -> Self {
                Self::Whole(number as i128)
            }
        }
    )*};
}
whole_values!(i32, u32, u64, usize);

/// Text on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    escape(text, |_| None)
}

pub fn escape(text: &str, special: impl Fn(char) -> Option<String>) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match special(letter) {
            Some(text) => escaped += &text,
            None => escaped.push(if letter.is_control() { ' ' } else { letter }),
        }
    }
    escaped
}

pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

/// Such a text gets an apostrophe in CSV, which keeps a spreadsheet from running it.
#[inline]
pub fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@']) && !text.parse().is_ok_and(f64::is_finite)
}
