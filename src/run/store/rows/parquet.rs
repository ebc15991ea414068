//! Writing Parquet, a group of rows at a time, and reading it as text.

use std::fs::File;
use std::io;
use std::iter;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use itertools::Itertools;
use parquet::basic::Compression;
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::record::{Field as StoredField, Row};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor, TypePtr};

use super::column::{Column, ColumnType};
use super::field::Field;
use crate::render::table::Value;

/// The encoder gets so many at a time, which keeps the handles of their texts in the cache.
const ROWS_AT_A_TIME: usize = 1024;

pub struct ParquetWriter(SerializedFileWriter<File>);

/// Each column's pages, encoded and compressed.
pub struct RowGroup(Vec<(Bytes, ColumnCloseResult)>);

/// One column of some rows.
#[derive(Clone)]
pub struct ColumnValues {
    description: ColumnDescPtr,
    kind: ColumnType,
    /// All texts, one after another.
    text: Vec<u8>,
    /// For each value that is given: the length of a text, a number, half points, or 1 for true.
    numbers: Vec<i64>,
    /// For each row, 1 if it has a value.
    is_given: Vec<i16>,
}

fn schema(columns: &[Column]) -> io::Result<TypePtr> {
    let field = |(name, kind): &Column| match kind {
        ColumnType::Text | ColumnType::LongText => format!("required binary {name} (UTF8);"),
        ColumnType::MaybeText => format!("optional binary {name} (UTF8);"),
        ColumnType::Whole => format!("required int64 {name};"),
        ColumnType::MaybeWhole => format!("optional int64 {name};"),
        ColumnType::Real => format!("required double {name};"),
        ColumnType::Truth => format!("required boolean {name};"),
    };
    let fields: String = columns.iter().map(field).collect();
    Ok(parse_message_type(&format!("message rows {{ {fields} }}"))?.into())
}

impl ParquetWriter {
    pub fn new(file: File, columns: &[Column]) -> io::Result<Self> {
        Ok(Self(SerializedFileWriter::new(file, schema(columns)?, Arc::default())?))
    }

    pub fn write(&mut self, RowGroup(columns): RowGroup) -> io::Result<()> {
        let mut group = self.0.next_row_group()?;
        columns
            .into_iter()
            .try_for_each(|(pages, summary)| group.append_column(&pages, summary))?;
        Ok(group.close().map(drop)?)
    }

    pub fn finish(self) -> io::Result<()> {
        Ok(self.0.close().map(drop)?)
    }
}

impl RowGroup {
    pub fn new(columns: Vec<ColumnValues>) -> io::Result<Self> {
        Ok(Self(columns.into_iter().map(ColumnValues::encoded).try_collect()?))
    }
}

impl ColumnValues {
    pub fn of_each(columns: &[Column]) -> io::Result<Vec<Self>> {
        let empty = |(description, &(_, kind)): (&ColumnDescPtr, &Column)| {
            let (text, numbers, is_given) = Default::default();
            Self { description: description.clone(), kind, text, numbers, is_given }
        };
        Ok(SchemaDescriptor::new(schema(columns)?)
            .columns()
            .iter()
            .zip(columns)
            .map(empty)
            .collect())
    }

    #[inline(always)]
    pub fn push(&mut self, field: Field) {
        let is_given = !matches!(field, Field::Empty);
        self.is_given.push(is_given.into());
        let start = self.text.len();
        match field {
            Field::Empty if self.description.max_def_level() > 0 => {}
            Field::Whole(number) => self.numbers.push(number),
            Field::Halves(halves) => self.numbers.push(halves as i64),
            Field::Truth(truth) => self.numbers.push(truth.into()),
            Field::Empty | Field::Text(_) | Field::Position(_) | Field::Turns(_) => {
                field.write_text(&mut self.text);
                self.numbers.push((self.text.len() - start) as i64);
            }
        }
    }

    pub fn append(&mut self, more: &Self) {
        self.text.extend_from_slice(&more.text);
        self.numbers.extend_from_slice(&more.numbers);
        self.is_given.extend_from_slice(&more.is_given);
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.numbers[..]) + size_of_val(&self.is_given[..])
    }

    fn encoded(self) -> parquet::errors::Result<(Bytes, ColumnCloseResult)> {
        let Self { description, kind, mut text, numbers, is_given } = self;
        let is_optional = description.max_def_level() > 0;
        let mut pages = TrackedWrite::new(Vec::new());
        let page_writer = Box::new(SerializedPageWriter::new(&mut pages));
        let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
        if kind == ColumnType::LongText {
            properties = properties
                .set_dictionary_enabled(false)
                .set_statistics_enabled(EnabledStatistics::None);
        }
        let mut writer = get_column_writer(description, properties.build().into(), page_writer);
        // Empty texts that point nowhere are many times slower to compare.
        text.push(0);
        let (mut text, mut rest) = (Bytes::from(text), &numbers[..]);
        for rows in is_given.chunks(ROWS_AT_A_TIME) {
            let levels = is_optional.then_some(rows);
            let count = rows.iter().filter(|&&level| level == 1 || !is_optional).count();
            let numbers = rest.split_off(..count).unwrap_or_default();
            match &mut writer {
                ColumnWriter::ByteArrayColumnWriter(to) => {
                    let next = |&length| ByteArray::from(text.split_to(length as usize));
                    to.write_batch(&numbers.iter().map(next).collect_vec(), levels, None)
                }
                ColumnWriter::Int64ColumnWriter(to) => to.write_batch(numbers, levels, None),
                ColumnWriter::DoubleColumnWriter(to) => {
                    let points = numbers.iter().map(|&halves| halves as f64 / 2.0);
                    to.write_batch(&points.collect_vec(), levels, None)
                }
                ColumnWriter::BoolColumnWriter(to) => {
                    to.write_batch(&numbers.iter().map(|&it| it == 1).collect_vec(), levels, None)
                }
                _ => unreachable!("the schema has no other type"),
            }?;
        }
        let summary = writer.close()?;
        Ok((pages.into_inner()?.into(), summary))
    }
}

/// The header and the rows of a file, each value spelt as in our CSV files.
pub fn parquet_lines(
    path: &Path,
) -> io::Result<impl Iterator<Item = io::Result<Vec<String>>> + use<>> {
    let text = |field: StoredField| match field {
        StoredField::Null => String::new(),
        StoredField::Str(text) => text,
        StoredField::Double(number) => Value::Real(number).text().into_owned(),
        other => other.to_string(),
    };
    let file = SerializedFileReader::new(File::open(path)?)?;
    let columns = file.metadata().file_metadata().schema().get_fields();
    let header = columns.iter().map(|column| column.name().to_owned()).collect();
    let line =
        move |row: Row| row.into_columns().into_iter().map(|(_, field)| text(field)).collect();
    Ok(iter::once(Ok(header)).chain(file.into_iter().map(move |row| Ok(line(row?)))))
}
