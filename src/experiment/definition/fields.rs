//! Keys and their values as text, each with the place it came from: a file's line, or a flag.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;

use itertools::Itertools;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::{self, KeyOf};
use crate::base::error::{Error, Locate, Result, bad_input};
use crate::base::input::{plain_key, quoted, unknown};

#[derive(Clone, Debug, Default)]
pub struct Fields {
    /// Where these fields begin, for a message about one that is missing.
    pub place: String,
    /// The folder that paths among the values start from.
    pub folder: PathBuf,
    /// They are the copy that a result folder keeps.
    pub is_copy: bool,
    /// A run wrote them, or they were of format 1, so they may date from before a built-in engine.
    pub may_be_old: bool,
    /// What revisions stood for when these fields were read before.
    pub commits: BTreeMap<String, String>,
    fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// In lower case, and with `_` for `-`.
    pub key: String,
    pub written: String,
    /// The file, line and key, or the flag.
    pub place: String,
    /// What the user calls it: the key, or the flag.
    name: String,
    values: Vec<String>,
    tables: Vec<Fields>,
    pub is_list: bool,
}

impl Fields {
    /// Reads TOML. `file` is the name that messages give.
    pub fn parse(text: &str, file: &str) -> Result<Self> {
        let line_starts = text.match_indices('\n').map(|(index, _)| index + 1).collect_vec();
        let line = |offset: usize| line_starts.partition_point(|&start| start <= offset);
        let place = |offset: usize| format!("{file}:{}", line(offset) + 1);
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let source = quoted(text.lines().nth(line(offset)).unwrap_or_default());
            bad_input!("{}: {source} is not valid TOML: {}", place(offset), error.message())
        })?;
        Self::from_table(table.get_ref(), file.to_owned(), false, &place)
    }

    fn from_table(
        table: &DeTable,
        start: String,
        is_of_paths: bool,
        place: &impl Fn(usize) -> String,
    ) -> Result<Self> {
        let mut fields: Vec<Field> = Vec::new();
        for (written, value) in table {
            let (items, is_list) = match value.get_ref() {
                DeValue::Array(items) => (&items[..], true),
                _ => (std::slice::from_ref(value), false),
            };
            let name = quoted(written.get_ref());
            let mut field = Field {
                key: plain_key(written.get_ref()),
                place: format!("{}: {name}", place(written.span().start)),
                is_list,
                ..Field::new(written.get_ref(), &name)
            };
            items.iter().try_for_each(|item| field.push(item, place))?;
            fields.push(field);
        }
        let twice = fields.iter().duplicates_by(|field| &field.key).next();
        // The keys of `[files]` are paths, in which case and hyphens count.
        if let Some(twice) = twice.filter(|_| !is_of_paths) {
            return Err(twice.error("this key is given twice"));
        }
        Ok(Self { place: start, fields, ..Self::default() })
    }

    /// Sets a key from elsewhere, such as a flag, which messages then name.
    pub fn set(&mut self, key: &str, source: &str, value: impl Display) {
        self.replace(Field { values: vec![value.to_string()], ..Field::new(key, source) });
    }

    pub fn set_list(&mut self, key: &str, source: &str, values: Vec<String>) {
        self.replace(Field { values, is_list: true, ..Field::new(key, source) });
    }

    /// Sets a key from the flag of the same name, if that was given.
    pub fn set_flag(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.set(key, &format!("--{}", key.replace('_', "-")), value);
        }
    }

    /// Messages go on naming it as it was written.
    pub(super) fn rename(&mut self, key: &str, new: &str) {
        let fields = self.fields.iter_mut().filter(|field| field.key == key);
        fields.for_each(|field| field.key = new.into());
    }

    fn replace(&mut self, field: Field) {
        match self.fields.iter_mut().find(|old| old.key == field.key) {
            Some(old) => *old = field,
            None => self.fields.push(field),
        }
    }

    /// Gives the keys that it drops, as they were written.
    pub fn keep_only(&mut self, is_kept: impl Fn(&str) -> bool) -> Vec<String> {
        let dropped = self.fields.extract_if(.., |field| !is_kept(&field.key));
        dropped.map(|field| field.written).collect()
    }

    /// Lets the keys of `other` replace its own.
    pub fn overlay(&mut self, other: &Self) {
        other.fields.iter().cloned().for_each(|field| self.replace(field));
    }

    /// Lets the keys of the `[quick]` table replace those of the file.
    pub fn make_quick(&mut self) -> Result<()> {
        for table in self.tables(keys::QUICK)?.to_vec() {
            self.overlay(&table);
        }
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter()
    }

    pub fn get(&self, key: &str) -> Option<&Field> {
        self.iter().find(|field| field.key == key)
    }

    pub fn read<T>(&self, key: KeyOf<T>) -> Result<Option<T>> {
        self.one(key.name, key.read)
    }

    /// Reads a key that takes one value.
    pub fn one<T>(&self, key: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        let read_one = |field: &Field| match field.values()? {
            [value] if !field.is_list => read(value).at(&field.place),
            _ => Err(field.error("expected one value, not a list: this key cannot be an axis")),
        };
        self.get(key).map(read_one).transpose()
    }

    /// Reads a key that must be there.
    pub fn required<T>(&self, key: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        self.one(key, read)?.ok_or_else(|| bad_input!("{}: `{key}` is missing", self.place))
    }

    /// Reads a list as if it were one text with commas between.
    pub fn joined<T>(&self, key: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(|field| read(&field.values()?.join(",")).at(&field.place)).transpose()
    }

    /// The keys of the tables under a key.
    pub fn entries(&self, key: &str) -> Result<impl Iterator<Item = &Field>> {
        Ok(self.tables(key)?.iter().flat_map(Self::iter))
    }

    /// The table or the tables under a key.
    pub fn tables(&self, key: &str) -> Result<&[Self]> {
        self.get(key).map_or(Ok(&[]), Field::tables)
    }

    pub fn allow_only<'a>(&self, known: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let known = known.into_iter().collect_vec();
        let stranger = self.iter().find(|field| !known.contains(&field.key.as_str()));
        let Some(field) = stranger else { return Ok(()) };
        let place = field.place.strip_suffix(&format!(": {}", field.name));
        Err(unknown("key", &field.key, known)).at(place.unwrap_or(&field.place))
    }

    /// Refuses keys that mean nothing without `needed`.
    pub fn require_for(&self, needed: &str, keys: &[&str]) -> Result<()> {
        let given = keys.iter().find_map(|key| self.get(key));
        let (Some(field), None) = (given, self.get(needed)) else { return Ok(()) };
        Err(field.error(format_args!("this has no effect without `{needed}`")))
    }

    /// Refuses two keys that contradict each other.
    pub fn exclude(&self, one: &str, other: &str) -> Result<()> {
        let (Some(one), Some(other)) = (self.get(one), self.get(other)) else { return Ok(()) };
        Err(other.error(format_args!("give either this or {}, not both", one.name)))
    }
}

impl Field {
    fn new(key: &str, source: &str) -> Self {
        let [key, written, place, name] = [key, key, source, source].map(str::to_owned);
        Self { key, written, place, name, values: Vec::new(), tables: Vec::new(), is_list: false }
    }

    fn push(&mut self, item: &Spanned<DeValue>, place: &impl Fn(usize) -> String) -> Result<()> {
        let text = match item.get_ref() {
            DeValue::String(text) => text.trim().to_owned(),
            DeValue::Integer(n) => i128::from_str_radix(n.as_str(), n.radix())
                .map_or_else(|_| n.as_str().to_owned(), |n| n.to_string()),
            DeValue::Float(x) => x.as_str().to_owned(),
            DeValue::Boolean(truth) => truth.to_string(),
            DeValue::Datetime(date) => date.to_string(),
            DeValue::Array(_) => return Err(self.error("expected a list of values, not of lists")),
            DeValue::Table(table) => {
                let start = place(item.span().start);
                self.tables.push(Fields::from_table(table, start, self.key == keys::FILES, place)?);
                return Ok(());
            }
        };
        self.values.push(text);
        Ok(())
    }

    /// The values of a list that may be empty.
    pub fn list(&self) -> Result<&[String]> {
        if self.tables.is_empty() { Ok(&self.values) } else { self.values() }
    }

    /// The value, or the values of a list.
    pub fn values(&self) -> Result<&[String]> {
        match (self.tables.is_empty(), self.values.is_empty()) {
            (false, _) => Err(self.error("expected a value or a list of values, not a table")),
            (_, true) => Err(self.error("the list is empty: give at least one value")),
            _ => Ok(&self.values),
        }
    }

    pub fn tables(&self) -> Result<&[Fields]> {
        match self.values.is_empty() {
            true => Ok(&self.tables),
            false => Err(self.error("expected a table of keys, not a value")),
        }
    }

    pub fn error(&self, message: impl Display) -> Error {
        bad_input!("{}: {message}", self.place)
    }
}
