//! A table that millstat wrote, read back. Figures and pages are made from these alone, so they
//! show exactly what the CSV files say.

use std::path::Path;
use std::rc::Rc;

use itertools::Itertools;

use super::{Table, Value};
use crate::error::{Locate, Result, bad_input};
use crate::input::sheet::{Sheet, column_name};
use crate::input::{file, unknown};

/// More rows than this are no table to look at, and would only fill the memory.
const MOST_ROWS: usize = 200_000;

#[derive(Clone, Default)]
pub struct Saved {
    columns: Rc<[String]>,
    pub rows: Vec<SavedRow>,
}

#[derive(Clone)]
pub struct SavedRow {
    columns: Rc<[String]>,
    values: Vec<String>,
}

impl Saved {
    /// The rows that meet every condition, each a column and a value.
    pub fn read(path: &Path, conditions: &[(&str, &str)]) -> Result<Self> {
        let saved = Self::read_up_to(path, conditions, MOST_ROWS + 1)?;
        match saved.rows.len() > MOST_ROWS {
            true => {
                Err(bad_input!("{} has over 200,000 rows: pick some with --where", path.display()))
            }
            false => Ok(saved),
        }
    }

    /// The first rows of a file, or none if there is no such file.
    pub fn head(path: &Path, rows: usize) -> Result<Self> {
        if path.exists() { Self::read_up_to(path, &[], rows) } else { Ok(Self::default()) }
    }

    fn read_up_to(path: &Path, conditions: &[(&str, &str)], most: usize) -> Result<Self> {
        let name = path.display().to_string();
        let sheet = Sheet::find(file::open(path)?, &name, |names| {
            names.iter().filter(|n| !n.is_empty()).count() > 1
        })?;
        let mut sheet = sheet.ok_or_else(|| bad_input!("{name} is not a CSV table"))?;
        let mut saved = Self { columns: sheet.header().into(), rows: Vec::new() };
        let wanted = |&(column, value)| Ok((saved.column(column).at("--where")?, value));
        let conditions: Vec<(usize, &str)> =
            conditions.iter().map(wanted).collect::<Result<_>>()?;
        while saved.rows.len() < most
            && let Some(row) = sheet.next_row()?
        {
            if conditions.iter().all(|&(column, value)| row.get(column) == value) {
                let values =
                    (0..saved.columns.len()).map(|column| unguarded(row.get(column))).collect();
                saved.rows.push(SavedRow { columns: saved.columns.clone(), values });
            }
        }
        Ok(saved)
    }

    fn column(&self, name: &str) -> Result<usize> {
        let found = self.columns.iter().position(|column| *column == column_name(name));
        found.ok_or_else(|| unknown("column", name, self.columns.iter().map(String::as_str)))
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The rows with this value in a column.
    pub fn having<'a>(
        &'a self,
        column: &'a str,
        value: &'a str,
    ) -> impl Iterator<Item = &'a SavedRow> {
        self.rows.iter().filter(move |row| row.text(column) == value)
    }

    /// As a table of these columns, or of all if none is named.
    pub fn table(&self, names: &[impl AsRef<str>]) -> Result<Table<'_>> {
        let mut columns: Vec<usize> =
            names.iter().map(|name| self.column(name.as_ref())).try_collect()?;
        if columns.is_empty() {
            columns.extend(0..self.columns.len());
        }
        // One value that is not a number, such as a hash, makes text of its whole column.
        let is_text = |column: usize| {
            self.columns[column] == "cell"
                || self
                    .rows
                    .iter()
                    .any(|row| matches!(Value::infer(&row.values[column]), Value::Text(_)))
        };
        let readers = columns.iter().map(|&column| (column, is_text(column))).collect_vec();
        let rows = self.rows.iter().map(move |row| {
            let value = |&(column, is_text): &(usize, bool)| match is_text {
                true => Value::from(&row.values[column]),
                false => Value::infer(&row.values[column]),
            };
            readers.iter().map(value).collect()
        });
        Ok(Table::with_columns(
            columns.iter().map(|&column| self.columns[column].clone()).collect(),
            rows,
        ))
    }
}

impl SavedRow {
    /// Empty where there is no such column.
    pub fn text(&self, column: &str) -> &str {
        self.columns.iter().position(|name| name == column).map_or("", |index| &self.values[index])
    }

    pub fn number(&self, column: &str) -> Option<f64> {
        self.text(column).parse().ok().filter(|number: &f64| !number.is_nan())
    }

    pub fn interval(&self, low: &str, high: &str) -> Option<crate::stats::Interval> {
        Some(crate::stats::Interval { low: self.number(low)?, high: self.number(high)? })
    }
}

/// Text without the apostrophe that kept a spreadsheet from running it.
fn unguarded(text: &str) -> String {
    text.strip_prefix('\'').filter(|rest| super::value::is_formula(rest)).unwrap_or(text).to_owned()
}
