//! The games file as Parquet, with the columns of the CSV.

use std::fs::File;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::games_format::COLUMNS;

const NUMBERS: [&str; 3] = ["game", "pair", "turns"];
/// A group of rows is held in memory until its turns take this much.
const GROUP_BYTES: usize = 8 << 20;

pub struct ParquetWriter {
    file: SerializedFileWriter<File>,
    texts: [Vec<ByteArray>; 7],
    numbers: [Vec<i64>; 3],
    bytes: usize,
}

impl ParquetWriter {
    pub fn new(file: File) -> Result<Self> {
        let field = |name: &str| match NUMBERS.contains(&name) {
            true => format!("required int64 {name};"),
            false => format!("required binary {name} (UTF8);"),
        };
        let schema = parse_message_type(&format!(
            "message games {{ {} }}",
            COLUMNS.split(',').map(field).collect::<String>()
        ))?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let file = SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties))?;
        Ok(Self { file, texts: Default::default(), numbers: Default::default(), bytes: 0 })
    }

    /// One game: its columns of text and its columns of numbers, each in their order.
    pub fn push(&mut self, texts: [&str; 7], numbers: [u64; 3]) -> Result<()> {
        self.texts.iter_mut().zip(texts).for_each(|(column, text)| column.push(text.into()));
        self.numbers
            .iter_mut()
            .zip(numbers)
            .for_each(|(column, number)| column.push(number as i64));
        self.bytes += texts.iter().map(|text| text.len() + size_of::<ByteArray>()).sum::<usize>();
        if self.bytes >= GROUP_BYTES { self.write_group() } else { Ok(()) }
    }

    fn write_group(&mut self) -> Result<()> {
        let mut texts = std::mem::take(&mut self.texts).into_iter();
        let mut numbers = std::mem::take(&mut self.numbers).into_iter();
        let mut group = self.file.next_row_group()?;
        for name in COLUMNS.split(',') {
            let Some(mut column) = group.next_column()? else { break };
            match NUMBERS.contains(&name) {
                true => column.typed::<Int64Type>().write_batch(
                    &numbers.next().unwrap_or_default(),
                    None,
                    None,
                )?,
                false => column.typed::<ByteArrayType>().write_batch(
                    &texts.next().unwrap_or_default(),
                    None,
                    None,
                )?,
            };
            column.close()?;
        }
        self.bytes = 0;
        group.close().map(|_| ())
    }

    pub fn finish(mut self) -> Result<()> {
        self.write_group()?;
        self.file.close().map(|_| ())
    }
}
