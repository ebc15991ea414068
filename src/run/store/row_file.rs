//! A table that is too long for memory, in the format that its name asks for.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::column::Column;
use super::games_format::GamesFormat;
use crate::base::disk::{NewFile, open_atomically};
use crate::base::error::{OnPath, Result, bad_input};
use crate::base::input::Named;
use crate::render::table::Value;

/// It takes the place of any other file only when it is finished.
pub struct RowFile {
    path: PathBuf,
    file: NewFile,
    output: RowOutput,
}

enum RowOutput {
    Plain(Box<csv::Writer<File>>),
    Gzip(Box<csv::Writer<GzEncoder<File>>>),
    #[cfg(feature = "parquet")]
    Parquet(Box<super::parquet::ParquetWriter>),
}

impl RowFile {
    pub fn create(path: &Path, columns: &[Column]) -> Result<Self> {
        let name = path.display().to_string();
        let has_ending = |ending: &str| name.to_lowercase().ends_with(&format!(".{ending}"));
        let Some(format) = GamesFormat::all().find(|format| has_ending(format.name())) else {
            return Err(match has_ending("parquet") {
                true => bad_input!(
                    "this build has no Parquet: install it with `--features parquet`, or name a .csv"
                ),
                false => bad_input!("{name} must end in .csv, .csv.gz or .parquet"),
            });
        };
        let file = open_atomically(path)?;
        let to = file.content.try_clone().on(path)?;
        let output = match format {
            GamesFormat::Csv => RowOutput::Plain(csv::Writer::from_writer(to).into()),
            GamesFormat::Gzip => RowOutput::Gzip(
                csv::Writer::from_writer(GzEncoder::new(to, Compression::new(2))).into(),
            ),
            #[cfg(feature = "parquet")]
            GamesFormat::Parquet => {
                let writer = super::parquet::ParquetWriter::new(to, "rows", columns);
                RowOutput::Parquet(writer.map_err(io::Error::from).on(path)?.into())
            }
        };
        let mut this = Self { path: path.to_owned(), file, output };
        if format.is_csv() {
            this.push(columns.iter().map(|(name, _)| name.into()).collect())?;
        }
        Ok(this)
    }

    pub fn push(&mut self, row: Vec<Value>) -> Result<()> {
        let texts = row.iter().map(Value::csv_text);
        match &mut self.output {
            RowOutput::Plain(writer) => writer.write_record(texts).map_err(io::Error::from),
            RowOutput::Gzip(writer) => writer.write_record(texts).map_err(io::Error::from),
            #[cfg(feature = "parquet")]
            RowOutput::Parquet(writer) => writer.push(row).map_err(io::Error::from),
        }
        .on(&self.path)
    }

    pub fn finish(self) -> Result<()> {
        let flushed = match self.output {
            RowOutput::Plain(mut writer) => writer.flush(),
            RowOutput::Gzip(writer) => {
                let packed = writer.into_inner().map_err(|error| error.into_error());
                packed.and_then(|packed| packed.finish()?.flush())
            }
            #[cfg(feature = "parquet")]
            RowOutput::Parquet(writer) => writer.finish().map_err(io::Error::from),
        };
        flushed.and_then(|()| self.file.commit()).on(&self.path)
    }
}
