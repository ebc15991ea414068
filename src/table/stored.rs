//! A table that millstat wrote, read back. Figures and pages are made from these alone, so they
//! show exactly what the CSV files say.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::de::DeserializeOwned;

use super::deserialize::FieldReader;
use super::rows::{FileRow, Table};
use super::text::unguarded;
use super::value::Value;
use crate::error::{Locate, Result, bad_input};
use crate::input::sheet::{Sheet, column_name};
use crate::input::{file, unknown};

/// More rows than this are no table to look at, and would only fill the memory.
const MOST_ROWS: usize = 200_000;
/// A report shows what lies within this many rows of a table.
const MOST_REPORTED_ROWS: usize = 50_000;

pub struct StoredTable {
    path: PathBuf,
    columns: Vec<String>,
    /// Each row's line in the file, and its values.
    lines: Vec<(u64, Vec<String>)>,
}

/// The first rows of a folder's file, or none if there is no such file.
pub fn read_rows<R: FileRow + DeserializeOwned>(folder: &Path) -> Result<Vec<R>> {
    let path = folder.join(R::FILE);
    match path.exists() {
        true => StoredTable::read_up_to(&path, &[], MOST_REPORTED_ROWS)?.rows(),
        false => Ok(Vec::new()),
    }
}

impl StoredTable {
    /// The rows that meet every condition, each a column and a value.
    pub fn read(path: &Path, conditions: &[(&str, &str)]) -> Result<Self> {
        let stored = Self::read_up_to(path, conditions, MOST_ROWS + 1)?;
        match stored.lines.len() > MOST_ROWS {
            true => {
                Err(bad_input!("{} has over 200,000 rows: pick some with --where", path.display()))
            }
            false => Ok(stored),
        }
    }

    fn read_up_to(path: &Path, conditions: &[(&str, &str)], most: usize) -> Result<Self> {
        let name = path.display().to_string();
        let sheet = Sheet::find(file::open(path)?, &name, |names| {
            names.iter().filter(|n| !n.is_empty()).count() > 1
        })?;
        let mut sheet = sheet.ok_or_else(|| bad_input!("{name} is not a CSV table"))?;
        let mut stored =
            Self { path: path.to_owned(), columns: sheet.header().into(), lines: Vec::new() };
        let wanted = |&(column, value)| Ok((stored.column(column).at("--where")?, value));
        let conditions: Vec<(usize, &str)> =
            conditions.iter().map(wanted).collect::<Result<_>>()?;
        while stored.lines.len() < most
            && let Some(row) = sheet.next_row()?
        {
            if conditions.iter().all(|&(column, value)| row.get(column) == value) {
                let values =
                    (0..stored.columns.len()).map(|column| unguarded(row.get(column)).to_owned());
                stored.lines.push((row.line, values.collect()));
            }
        }
        Ok(stored)
    }

    fn column(&self, name: &str) -> Result<usize> {
        let found = self.columns.iter().position(|column| *column == column_name(name));
        found.ok_or_else(|| unknown("column", name, self.columns.iter().map(String::as_str)))
    }

    pub fn rows<R: DeserializeOwned>(&self) -> Result<Vec<R>> {
        let read = |(number, line): &(u64, Vec<String>)| {
            R::deserialize(FieldReader { header: &self.columns, line, name: "" })
                .map_err(|cause| bad_input!("{}:{number}: {cause}", self.path.display()))
        };
        self.lines.iter().map(read).collect()
    }

    /// As a table of these columns, or of all if none is named.
    pub fn table(&self, names: &[String]) -> Result<Table<'_>> {
        let mut columns: Vec<usize> = names.iter().map(|name| self.column(name)).try_collect()?;
        if columns.is_empty() {
            columns.extend(0..self.columns.len());
        }
        // One value that is not a number, such as a hash, makes text of its whole column.
        let is_text = |column: usize| {
            self.columns[column] == "cell"
                || self
                    .lines
                    .iter()
                    .any(|(_, line)| matches!(Value::infer(&line[column]), Value::Text(_)))
        };
        let readers = columns.iter().map(|&column| (column, is_text(column))).collect_vec();
        let rows = self.lines.iter().map(move |(_, line)| {
            let value = |&(column, is_text): &(usize, bool)| match is_text {
                true => Value::from(&line[column]),
                false => Value::infer(&line[column]),
            };
            readers.iter().map(value).collect()
        });
        Ok(Table::with_columns(columns.iter().map(|&column| &self.columns[column]), rows))
    }
}
