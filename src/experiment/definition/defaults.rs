//! The openings of an experiment that names none, and what format 1 meant where it named nothing.

use super::fields::Fields;
use super::keys::{self, NEWEST_FORMAT};
use super::openings::STANDARD;
use crate::base::error::Result;

pub const OPENING_KEYS: [&str; 3] = [keys::OPENING, keys::OPENING_TURNS.name, keys::POSITION];

impl Fields {
    /// A result folder that names no format was written before there was a second.
    pub(super) fn format(&self) -> Result<u32> {
        Ok(self.read(keys::FORMAT)?.unwrap_or(if self.is_copy { 1 } else { NEWEST_FORMAT }))
    }

    pub fn names_openings(&self) -> bool {
        OPENING_KEYS.iter().chain([&keys::RATING_SCALE.name]).any(|key| self.get(key).is_some())
    }

    /// Self-play asks about the game, which begins on the empty board. All else compares engines.
    pub fn defaults_to_standard_openings(&self) -> bool {
        let compares = self.get(keys::SPRT).is_some() || !self.is_self_play();
        compares && !self.names_openings() && self.format().is_ok_and(|format| format > 1)
    }

    pub fn set_standard_openings(&mut self) {
        self.set(keys::OPENING, "the default openings", STANDARD);
    }

    /// Whether whatever is said of one side is said in the same words of the other.
    fn is_self_play(&self) -> bool {
        let only_value = |key: &str| match self.get(key)?.values() {
            Ok([value]) => Some(value),
            _ => None,
        };
        let are_alike =
            |a: &str, b: &str| only_value(a).is_some_and(|it| only_value(b) == Some(it));
        self.iter().all(|field| match field.key.split_at_checked(2) {
            Some(("a_" | "b_", key)) => are_alike(&format!("a_{key}"), &format!("b_{key}")),
            _ if field.key == "b" => are_alike("a", "b"),
            _ => field.key != keys::ENGINES,
        })
    }

    /// The same experiment in today's format, with its openings named.
    pub(super) fn spelt_out(&self) -> Result<Self> {
        if self.get(keys::POSITION).is_none() {
            self.require_for(keys::OPENING, &[keys::OPENINGS_ARE.name, keys::SYMMETRY.name])?;
        }
        let mut fields = self.clone();
        if self.defaults_to_standard_openings() {
            fields.set_standard_openings();
        } else if !self.names_openings() {
            fields.set_flag(keys::OPENING_TURNS.name, Some(0));
        }
        // It was played as Morabaraba, whatever game its openings were written for.
        if self.format()? == 1 && self.is_copy && self.get(keys::VARIANT).is_none() {
            fields.set_flag(keys::VARIANT, Some("morabaraba"));
        }
        fields.may_be_old |= self.format()? == 1;
        fields.set_flag(keys::FORMAT.name, Some(NEWEST_FORMAT));
        Ok(fields)
    }
}
