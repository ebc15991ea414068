//! The games file as Parquet, with the columns of the CSV.

use std::fs::File;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::game_line::{COLUMNS, GameField, GameLine, TEXT};
use crate::game::write_turns;

/// A group of rows is held in memory until its text takes this much.
const GROUP_BYTES: usize = 8 << 20;

pub struct ParquetWriter {
    file: SerializedFileWriter<File>,
    columns: [PendingColumn; COLUMNS.len()],
    bytes: usize,
}

/// Only the list of the column's own type is filled.
#[derive(Default)]
struct PendingColumn {
    texts: Vec<ByteArray>,
    wholes: Vec<i64>,
    reals: Vec<f64>,
    /// For an optional column, 1 where a row has a value.
    is_given: Vec<i16>,
}

impl ParquetWriter {
    pub fn new(file: File) -> Result<Self> {
        let fields = COLUMNS.map(|(name, kind)| {
            format!("{kind} {name} {};", if kind == TEXT { "(UTF8)" } else { "" })
        });
        let schema = parse_message_type(&format!("message games {{ {} }}", fields.concat()))?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let file = SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties))?;
        Ok(Self { file, columns: Default::default(), bytes: 0 })
    }

    pub fn push(&mut self, line: GameLine) -> Result<()> {
        for (column, field) in self.columns.iter_mut().zip(line) {
            match field {
                GameField::Text(text) => column.texts.push(text.into()),
                GameField::Turns(turns) => {
                    let mut text = String::new();
                    write_turns(turns, &mut text);
                    column.texts.push(text.into_bytes().into());
                }
                GameField::Whole(number) => column.wholes.push(number as i64),
                GameField::MaybeWhole(number) => {
                    column.is_given.push(number.is_some().into());
                    column.wholes.extend(number.map(|number| number as i64));
                }
                GameField::Halves(halves) => column.reals.push(halves as f64 / 2.0),
            }
            self.bytes += size_of::<ByteArray>() + column.texts.last().map_or(0, ByteArray::len);
        }
        if self.bytes >= GROUP_BYTES { self.write_group() } else { Ok(()) }
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for PendingColumn { texts, wholes, reals, is_given } in std::mem::take(&mut self.columns) {
            let Some(mut column) = group.next_column()? else { break };
            let is_given = Some(&is_given[..]).filter(|levels| !levels.is_empty());
            match column.untyped() {
                ColumnWriter::ByteArrayColumnWriter(to) => to.write_batch(&texts, None, None),
                ColumnWriter::Int64ColumnWriter(to) => to.write_batch(&wholes, is_given, None),
                ColumnWriter::DoubleColumnWriter(to) => to.write_batch(&reals, None, None),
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
