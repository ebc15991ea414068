//! Writing Parquet, row by row, and reading it as text.

use std::fs::File;
use std::io;
use std::iter;
use std::path::Path;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::SerializedFileWriter;
use parquet::record::{Field, Row};
use parquet::schema::parser::parse_message_type;

use super::column::{Column, ColumnType};
use crate::render::table::Value;

/// A group of rows is held in memory until its text takes this much.
const GROUP_BYTES: usize = 8 << 20;

pub struct ParquetWriter {
    file: SerializedFileWriter<File>,
    columns: Vec<(ColumnType, PendingColumn)>,
    bytes: usize,
}

/// Only the list of the column's own type is filled.
#[derive(Default)]
struct PendingColumn {
    texts: Vec<ByteArray>,
    wholes: Vec<i64>,
    reals: Vec<f64>,
    truths: Vec<bool>,
    /// For an optional column, 1 where a row has a value.
    is_given: Vec<i16>,
}

impl ParquetWriter {
    pub fn new(file: File, title: &str, columns: &[Column]) -> Result<Self> {
        let field = |(name, kind): &Column| match kind {
            ColumnType::Text => format!("required binary {name} (UTF8);"),
            ColumnType::MaybeText => format!("optional binary {name} (UTF8);"),
            ColumnType::Whole => format!("required int64 {name};"),
            ColumnType::MaybeWhole => format!("optional int64 {name};"),
            ColumnType::Real => format!("required double {name};"),
            ColumnType::Truth => format!("required boolean {name};"),
        };
        let fields: String = columns.iter().map(field).collect();
        let schema = parse_message_type(&format!("message {title} {{ {fields} }}"))?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let file = SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties))?;
        let columns = columns.iter().map(|it| (it.1, PendingColumn::default())).collect();
        Ok(Self { file, columns, bytes: 0 })
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Value>) -> Result<()> {
        for ((kind, column), value) in self.columns.iter_mut().zip(row) {
            if matches!(kind, ColumnType::MaybeText | ColumnType::MaybeWhole) {
                column.is_given.push((value != Value::Empty).into());
            }
            match value {
                Value::Whole(number) => column.wholes.push(number as i64),
                Value::Real(number) => column.reals.push(number),
                Value::Truth(truth) => column.truths.push(truth),
                Value::Empty if *kind != ColumnType::Text => {}
                text => column.texts.push(text.text().as_bytes().into()),
            }
            self.bytes += size_of::<ByteArray>() + column.texts.last().map_or(0, ByteArray::len);
        }
        if self.bytes >= GROUP_BYTES { self.write_group() } else { Ok(()) }
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for (_, pending) in &mut self.columns {
            let PendingColumn { texts, wholes, reals, truths, is_given } = std::mem::take(pending);
            let Some(mut column) = group.next_column()? else { break };
            let is_given = Some(&is_given[..]).filter(|levels| !levels.is_empty());
            match column.untyped() {
                ColumnWriter::ByteArrayColumnWriter(to) => to.write_batch(&texts, is_given, None),
                ColumnWriter::Int64ColumnWriter(to) => to.write_batch(&wholes, is_given, None),
                ColumnWriter::DoubleColumnWriter(to) => to.write_batch(&reals, None, None),
                ColumnWriter::BoolColumnWriter(to) => to.write_batch(&truths, None, None),
                _ => unreachable!("the schema has no other type"),
            }?;
            column.close()?;
        }
        self.bytes = 0;
        group.close().map(|_| ())
    }

    pub fn finish(mut self) -> Result<()> {
        if self.bytes > 0 {
            self.write_group()?;
        }
        self.file.close().map(|_| ())
    }
}

/// The header and the rows of a file, each value spelt as in our CSV files.
pub fn parquet_lines(
    path: &Path,
) -> io::Result<impl Iterator<Item = io::Result<Vec<String>>> + use<>> {
    let text = |field: Field| match field {
        Field::Null => String::new(),
        Field::Str(text) => text,
        Field::Double(number) => Value::Real(number).text().into_owned(),
        other => other.to_string(),
    };
    let file = SerializedFileReader::new(File::open(path)?)?;
    let columns = file.metadata().file_metadata().schema().get_fields();
    let header = columns.iter().map(|column| column.name().to_owned()).collect();
    let line =
        move |row: Row| row.into_columns().into_iter().map(|(_, field)| text(field)).collect();
    Ok(iter::once(Ok(header)).chain(file.into_iter().map(move |row| Ok(line(row?)))))
}
