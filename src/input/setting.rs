//! The `name:key=value,key=value` form that variants and engines share.

use itertools::Itertools;

use super::value::{quoted, unknown};
use crate::error::{Locate, Result, bad_input};

/// One key of a `T`, with how to read and write its value as text.
pub struct Setting<T> {
    pub key: &'static str,
    pub get: fn(&T) -> String,
    pub set: fn(&mut T, &str) -> Result<()>,
}

/// The [`Setting`] for the field of that name, which may lie `in` another field. It is a
/// [`Named`](super::Named) value, or is read by the given function and written by `Display`.
macro_rules! setting {
    ($field:ident) => {
        $crate::input::Setting {
            key: stringify!($field),
            get: |this| $crate::input::Named::name(this.$field).to_owned(),
            set: |this, text| $crate::input::Named::from_name(text).map(|value| this.$field = value),
        }
    };
    ($field:ident $(in $($outer:ident).+)?, $read:expr) => {
        $crate::input::Setting {
            key: stringify!($field),
            get: |this| this$($(.$outer)+)?.$field.to_string(),
            set: |this, text| $read(text).map(|value| this$($(.$outer)+)?.$field = value),
        }
    };
}
pub(crate) use setting;

/// Something with a table of settings, in their canonical order.
pub trait Settings: Sized + 'static {
    const KIND: &'static str;
    const SETTINGS: &'static [Setting<Self>];

    fn keys() -> impl Iterator<Item = &'static str> {
        Self::SETTINGS.iter().map(|setting| setting.key)
    }

    fn setting(key: &str) -> Result<&'static Setting<Self>> {
        let setting = Self::SETTINGS.iter().find(|setting| setting.key == key);
        setting.ok_or_else(|| unknown(Self::KIND, key, Self::keys()))
    }

    fn get(&self, key: &str) -> Option<String> {
        Self::SETTINGS.iter().find(|setting| setting.key == key).map(|setting| (setting.get)(self))
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        (Self::setting(key)?.set)(self, value).at(format_args!("`{key}`"))
    }

    /// Checks a value, and gives its canonical spelling.
    fn canonical_value(mut self, key: &str, value: &str) -> Result<String> {
        let setting = Self::setting(key)?;
        (setting.set)(&mut self, value)?;
        Ok((setting.get)(&self))
    }

    /// The canonical spelling: the name, then `always` and whatever differs from `defaults`.
    fn spell(&self, name: &str, defaults: &Self, always: &[&str]) -> String {
        let shown = Self::SETTINGS
            .iter()
            .filter(|s| always.contains(&s.key) || (s.get)(self) != (s.get)(defaults))
            .filter(|s| !(s.get)(self).is_empty())
            .map(|s| format!("{}={}", s.key, (s.get)(self)))
            .join(",");
        if shown.is_empty() { name.to_owned() } else { format!("{name}:{shown}") }
    }
}

/// Splits a spec into its name and its settings, whose keys come back in lower case.
pub fn split_spec(spec: &str) -> Result<(&str, Vec<(String, &str)>)> {
    let (name, rest) = spec.split_once(':').unwrap_or((spec, ""));
    let mut settings: Vec<(String, &str)> = Vec::new();
    for part in rest.split(',').filter(|part| !part.trim().is_empty()) {
        let Some((key, value)) = part.split_once('=') else {
            return Err(bad_input!("{} has no value: write settings as key=value", quoted(part)));
        };
        let key = key.trim().to_lowercase().replace('-', "_");
        if settings.iter().any(|(earlier, _)| *earlier == key) {
            return Err(bad_input!("{} is set twice in {}", quoted(&key), quoted(spec)));
        }
        if settings.len() == 100 {
            return Err(bad_input!("{} has too many settings", quoted(spec)));
        }
        settings.push((key, value.trim()));
    }
    Ok((name.trim(), settings))
}
