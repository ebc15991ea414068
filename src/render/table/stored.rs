//! A table that millstat wrote, read back. Figures and pages are made from these alone, so they
//! show exactly what the CSV files say.

use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;
use serde::de::value::{Error, MapDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};

use super::rows::{Conditions, FileRow, Table, column_of};
use super::value::{Value, unguarded};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::file::{OR_NAME_ENCODING, TextFile};
use crate::base::input::sheet::Sheet;
use crate::base::input::{boolean, file, quoted, whole};

/// More rows than this are no table to look at, and would only fill the memory.
const MOST_ROWS: usize = 200_000;
/// A report shows what lies within this many rows of a table.
pub const MOST_REPORTED_ROWS: usize = 50_000;

/// So many first columns tell our tables apart, and every release has written them.
const COLUMNS_THAT_TELL: usize = 8;

pub struct StoredTable {
    path: PathBuf,
    columns: Vec<String>,
    /// Each row's line in the file, and its values.
    lines: Vec<(u64, Vec<String>)>,
}

/// The first rows of a folder's file, or none if there is no such file.
pub fn read_rows<R: FileRow + DeserializeOwned>(folder: &Path) -> Result<Vec<R>> {
    read_rows_where(folder, &[])
}

/// The same, of those that have these values in these columns.
pub fn read_rows_where<R: FileRow + DeserializeOwned>(
    folder: &Path,
    conditions: &[(&str, &str)],
) -> Result<Vec<R>> {
    let path = folder.join(R::FILE);
    if !path.exists() {
        return Ok(Vec::new());
    }
    StoredTable::read_up_to(open(&path)?, &path, conditions, MOST_REPORTED_ROWS)?.rows()
}

/// The rows of a file that is built into the binary.
pub fn built_in_rows<R: DeserializeOwned>(text: &'static str) -> Vec<R> {
    let path = Path::new("a built-in table");
    let sheet = sheet_in(Box::new(text.as_bytes()), path);
    let rows =
        sheet.and_then(|sheet| StoredTable::read_up_to(sheet, path, &[], usize::MAX)?.rows());
    rows.expect("the built-in files are well formed")
}

/// The rows that reach the last column, and have a value in a column if one is given.
pub fn count_whole_rows(path: &Path, condition: Option<(&str, &str)>) -> Result<usize> {
    let (mut sheet, mut count) = (open(path)?, 0);
    let condition = condition
        .map(|(name, value)| column_of(sheet.header(), name).map(|column| (column, value)));
    let (condition, width) = (condition.transpose().at(path.display())?, sheet.header().len());
    while let Some(row) = sheet.next_row()? {
        let is_wanted = condition.is_none_or(|(column, value)| row.get(column) == value);
        count += usize::from(row.width() >= width && is_wanted);
    }
    Ok(count)
}

/// Visits some columns of every row, in a file of any size.
pub fn each_row<const N: usize>(
    path: &Path,
    names: [&str; N],
    mut visit: impl FnMut([&str; N]),
) -> Result<()> {
    let mut sheet = open(path)?;
    let columns = names.map(|name| column_of(sheet.header(), name));
    let columns = columns.into_iter().collect::<Result<Vec<_>>>().at(path.display())?;
    while let Some(row) = sheet.next_row()? {
        visit(std::array::from_fn(|index| row.get(columns[index])));
    }
    Ok(())
}

fn open(path: &Path) -> Result<Sheet<Box<dyn Read>>> {
    sheet_in(file::open(path)?, path)
}

fn sheet_in(source: Box<dyn Read>, path: &Path) -> Result<Sheet<Box<dyn Read>>> {
    let name = path.display().to_string();
    let is_header = |names: &[String]| names.iter().filter(|name| !name.is_empty()).count() > 1;
    Sheet::find(source, &name, is_header)?.ok_or_else(|| bad_input!("{name} is not a CSV table"))
}

impl StoredTable {
    /// The rows that have, in each column that is named, one of the values given for it.
    pub fn read(file: &TextFile, conditions: &[(&str, &str)]) -> Result<Self> {
        let (path, mut sheet) = (&file.path, sheet_in(file::open_as(file)?, &file.path)?);
        sheet.advice = OR_NAME_ENCODING;
        let stored = Self::read_up_to(sheet, path, conditions, MOST_ROWS + 1)?;
        if stored.lines.len() > MOST_ROWS {
            Err(bad_input!("{} has over 200,000 rows: pick some with --where", path.display()))?;
        }
        Ok(stored)
    }

    fn read_up_to(
        mut sheet: Sheet<Box<dyn Read>>,
        path: &Path,
        conditions: &[(&str, &str)],
        most: usize,
    ) -> Result<Self> {
        let mut stored =
            Self { path: path.to_owned(), columns: sheet.header().into(), lines: Vec::new() };
        let conditions = Conditions::new(&stored.columns, conditions)?;
        while stored.lines.len() < most
            && let Some(row) = sheet.next_row()?
        {
            let value = |column| unguarded(row.get(column));
            if conditions.hold(value) {
                let values = (0..stored.columns.len()).map(value).map(str::to_owned);
                stored.lines.push((row.line, values.collect()));
            }
        }
        Ok(stored)
    }

    fn column(&self, name: &str) -> Result<usize> {
        column_of(&self.columns, name)
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether it begins as the tables of a row type do, whichever release wrote it.
    pub fn holds<R: Serialize + Default>(&self) -> bool {
        let columns = Table::of::<R>([]).columns;
        let has = |name: &String| self.columns.contains(name);
        columns.iter().take(COLUMNS_THAT_TELL).all(has)
    }

    /// `None` if there is no such column.
    pub fn values_in(&self, name: &str) -> Option<impl Iterator<Item = &str>> {
        let column = self.column(name).ok()?;
        Some(self.lines.iter().map(move |(_, line)| &*line[column]))
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.column(name).is_ok()
    }

    pub fn rows<R: DeserializeOwned>(&self) -> Result<Vec<R>> {
        let read = |(number, line): &(u64, Vec<String>)| {
            R::deserialize(FieldReader { header: &self.columns, line, name: "" })
                .map_err(|cause| bad_input!("{}:{number}: {cause}", self.path.display()))
        };
        self.lines.iter().map(read).collect()
    }

    pub fn table(&self) -> Table<'_> {
        // One value that is not a number, such as a hash, makes text of its whole column.
        let is_text = |(column, name): (usize, &String)| {
            let mut values = self.lines.iter().map(|(_, line)| Value::infer(&line[column]));
            ["cell", "cells", "minus"].contains(&&**name)
                || values.any(|value| matches!(value, Value::Text(_)))
        };
        let is_text = self.columns.iter().enumerate().map(is_text).collect_vec();
        let value = |(text, is_text): (&String, &bool)| {
            if *is_text { Value::from(text) } else { Value::infer(text) }
        };
        let row = move |(_, line): &(u64, Vec<_>)| line.iter().zip(&is_text).map(value).collect();
        Table::with_columns(&self.columns, self.lines.iter().map(row))
    }
}

/// One field of a row, which finds its column by name.
#[derive(Clone, Copy)]
struct FieldReader<'a> {
    header: &'a [String],
    line: &'a [String],
    name: &'a str,
}

impl<'a> FieldReader<'a> {
    /// A column that an earlier release did not write reads as empty.
    fn text(self) -> &'a str {
        let column = self.header.iter().position(|column| column == self.name);
        column.map_or("", |column| &self.line[column])
    }

    fn expected(self, kind: &str) -> Error {
        Error::custom(format!("`{}` should be {kind}, not {}", self.name, quoted(self.text())))
    }
}

impl<'de> Deserializer<'de> for FieldReader<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.text())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.text().is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(boolean(self.text()).map_err(|_| self.expected("true or false"))?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_u64(visitor)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let number = whole(self.text(), 0..=u64::MAX);
        visitor.visit_u64(number.map_err(|_| self.expected("a whole number"))?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let number = self.text().parse().ok().filter(|number: &f64| !number.is_nan());
        visitor.visit_f64(number.ok_or_else(|| self.expected("a number"))?)
    }

    /// A map gets the whole line.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let columns = self.header.iter().zip(self.line);
        visitor.visit_map(MapDeserializer::new(columns.map(|(name, text)| (&**name, &**text))))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let readers = fields.iter().map(|&name| (name, Self { name, ..self }));
        visitor.visit_map(MapDeserializer::new(readers))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char str string bytes byte_buf unit unit_struct newtype_struct
        seq tuple tuple_struct enum identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for FieldReader<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
