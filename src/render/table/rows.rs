//! A table, as a header and a stream of rows, and the formats that it can be written in.

use itertools::Itertools;
use serde::Serialize;

use super::serialize::cells_of;
use super::value::Value;
use crate::base::error::{Locate, Result};
use crate::base::input::sheet::column_name;
use crate::base::input::{named, unknown};

/// The rows of a file in a result folder.
pub trait FileRow {
    /// Its path from the folder.
    const FILE: &str;
}

macro_rules! file_row {
    ($row:ty, $file:expr) => {
        impl $crate::render::table::FileRow for $row {
            const FILE: &'static str = $file;
        }
    };
}
pub(crate) use file_row;

/// Its rows are made as they are written, so a long table takes no memory.
pub struct Table<'a> {
    pub columns: Vec<String>,
    pub rows: Box<dyn Iterator<Item = Vec<Value>> + 'a>,
    /// It is set for a paper, even if it has no estimate to round.
    pub is_rounded: bool,
}

impl<'a> Table<'a> {
    pub fn of<R: Serialize + Default>(rows: impl IntoIterator<Item = R> + 'a) -> Self {
        Self::shaped_like(&R::default(), rows)
    }

    /// For rows with [`NamedColumns`](super::NamedColumns), whose names the type cannot know.
    pub fn shaped_like<R: Serialize>(pattern: &R, rows: impl IntoIterator<Item = R> + 'a) -> Self {
        let values = |row| cells_of(&row).into_iter().map(|cell| cell.1).collect();
        let names = cells_of(pattern).into_iter().map(|(name, _)| name);
        Self::with_columns(names, rows.into_iter().map(values))
    }

    /// For a table that is laid out for people, whose columns depend on what there is to show.
    pub fn with_columns(
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<Value>> + 'a,
    ) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { columns, rows: Box::new(rows.into_iter()), is_rounded: false }
    }

    pub fn with_column(mut self, name: &str, values: impl IntoIterator<Item = Value> + 'a) -> Self {
        self.columns.push(name.to_owned());
        let rows = self.rows.zip(values).map(|(row, value)| [row, vec![value]].concat());
        Self { rows: Box::new(rows), ..self }
    }

    /// The column is added only in JSON, as other formats have no place for a list.
    pub fn with_json_column(
        self,
        format: Format,
        name: &str,
        values: impl IntoIterator<Item = Value> + 'a,
    ) -> Self {
        if format == Format::Json { self.with_column(name, values) } else { self }
    }

    /// With only these columns, or with all if none is named.
    pub fn select(self, names: &[String]) -> Result<Self> {
        if names.is_empty() {
            return Ok(self);
        }
        let kept =
            names.iter().map(|name| column_of(&self.columns, name)).collect::<Result<Vec<_>>>()?;
        let columns: Vec<_> = kept.iter().map(|&column| self.columns[column].clone()).collect();
        let rows =
            self.rows.map(move |row| kept.iter().map(|&column| row[column].clone()).collect());
        Ok(Self { columns, rows: Box::new(rows), ..self })
    }

    /// With only the rows that have, in each column that is named, one of the values given for it.
    pub fn filtered(self, conditions: &'a [(&str, &str)]) -> Result<Self> {
        let conditions = Conditions::new(&self.columns, conditions)?;
        let rows = self.rows.filter(move |row| conditions.hold(|column| row[column].text()));
        Ok(Self { rows: Box::new(rows), ..self })
    }

    /// A table of one row, as a column of names and a column of values.
    pub fn transposed(self) -> Self {
        let named = self.columns.into_iter().zip(self.rows.flatten());
        Self::with_columns(["name", "value"], named.map(|(name, value)| vec![name.into(), value]))
    }
}

/// Some columns, each with the values that are wanted in it.
pub(super) struct Conditions<'a>(Vec<(usize, Vec<&'a str>)>);

impl<'a> Conditions<'a> {
    pub fn new(columns: &[String], conditions: &[(&str, &'a str)]) -> Result<Self> {
        let wanted = |&(name, value)| Ok((column_of(columns, name).at("--where")?, value));
        let conditions: Vec<(usize, &str)> = conditions.iter().map(wanted).try_collect()?;
        Ok(Self(conditions.into_iter().into_group_map().into_iter().collect()))
    }

    pub fn hold<T: AsRef<str>>(&self, value_in: impl Fn(usize) -> T) -> bool {
        self.0.iter().all(|(column, wanted)| wanted.contains(&value_in(*column).as_ref()))
    }
}

pub fn column_of(columns: &[String], name: &str) -> Result<usize> {
    let found = columns.iter().position(|column| column_name(column) == column_name(name));
    found.ok_or_else(|| unknown("column", name, columns.iter().map(String::as_str)))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
    Markdown,
    Latex,
}
named!(Format, "format":
    "table" => Table, "csv" => Csv, "json" => Json, "markdown" => Markdown, "latex" => Latex,
);
