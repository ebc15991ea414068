//! The settings of a variant or an engine, each with how to read and write it.

use super::spec::Spelling;
use super::value::unknown;
use crate::base::error::{Locate, Result};

/// One key of a `T`, with how to read and write its value as text.
pub struct Setting<T> {
    pub key: &'static str,
    pub get: fn(&T) -> String,
    pub set: fn(&mut T, &str) -> Result<()>,
}

/// The [`Setting`] for the field of that name, which may lie `in` another field. It is a
/// [`Named`](super::Named) value, or is read by the given function and written by `Display`.
macro_rules! setting {
    ($field:ident $(in $($outer:ident).+)?) => {
        $crate::base::input::Setting {
            key: stringify!($field),
            get: |this| $crate::base::input::Named::name(this$($(.$outer)+)?.$field).to_owned(),
            set: |this, text| $crate::base::input::Named::from_name(text).map(|value| this$($(.$outer)+)?.$field = value),
        }
    };
    ($field:ident $(in $($outer:ident).+)?, $read:expr) => {
        $crate::base::input::Setting {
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
    fn spell(&self, name: &str, defaults: &Self, always: &[&str]) -> Spelling {
        let shown = Self::SETTINGS
            .iter()
            .filter(|s| always.contains(&s.key) || (s.get)(self) != (s.get)(defaults))
            .filter(|s| !(s.get)(self).is_empty())
            .map(|s| (s.key.to_owned(), (s.get)(self)));
        Spelling { name: name.to_owned(), settings: shown.collect() }
    }
}
