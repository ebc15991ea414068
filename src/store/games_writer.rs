//! Writing the games file.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::folder::Folder;
use super::games_format::{COLUMNS, GamesFormat};
use crate::error::{OnPath, Result};
use crate::experiment::CellInfo;
use crate::game::{Side, write_turns};
use crate::input::Named;
use crate::results::Pair;

pub struct GamesWriter {
    path: PathBuf,
    output: GamesOutput,
    line: String,
}

enum GamesOutput {
    Plain(BufWriter<File>),
    Gzip(BufWriter<Box<GzEncoder<File>>>),
    #[cfg(feature = "parquet")]
    Parquet(Box<super::parquet::ParquetWriter>),
}

impl GamesWriter {
    pub fn create(folder: &mut Folder, prefix: &str, format: GamesFormat) -> Result<Self> {
        const BUFFER: usize = 1 << 18;
        let (file, path) = folder.create(&format!("{prefix}{}", format.file_name()))?;
        let mut output = match format {
            GamesFormat::Csv => GamesOutput::Plain(BufWriter::with_capacity(BUFFER, file)),
            GamesFormat::Gzip => GamesOutput::Gzip(BufWriter::with_capacity(
                BUFFER,
                Box::new(GzEncoder::new(file, Compression::new(2))),
            )),
            #[cfg(feature = "parquet")]
            GamesFormat::Parquet => GamesOutput::Parquet(Box::new(
                super::parquet::ParquetWriter::new(file).map_err(io::Error::from).on(&path)?,
            )),
        };
        output.write_text(&format!("{COLUMNS}\n")).on(&path)?;
        Ok(Self { path, output, line: String::new() })
    }

    pub fn finish(self) -> Result<()> {
        match self.output {
            GamesOutput::Plain(mut file) => file.flush(),
            GamesOutput::Gzip(file) => {
                file.into_inner().map_err(Into::into).and_then(|mut gz| gz.try_finish())
            }
            #[cfg(feature = "parquet")]
            GamesOutput::Parquet(writer) => writer.finish().map_err(Into::into),
        }
        .on(&self.path)
    }
}

impl GamesOutput {
    fn write_text(&mut self, text: &str) -> io::Result<()> {
        match self {
            Self::Plain(file) => file.write_all(text.as_bytes()),
            Self::Gzip(file) => file.write_all(text.as_bytes()),
            #[cfg(feature = "parquet")]
            Self::Parquet(_) => Ok(()),
        }
    }
}

/// Rows are joined by hand: passing every game's turns through the CSV writer would cost more
/// than playing random ones. Canonical names hold no quote, and need quotes only for a comma.
impl GamesWriter {
    pub fn write(&mut self, cell: &CellInfo, number: u64, pair: Pair) -> Result<()> {
        let games =
            pair.records.iter().zip(pair.turns).zip([[&cell.a, &cell.b], [&cell.b, &cell.a]]);
        for (game, ((record, turns), [first, second])) in (2 * number..).zip(games) {
            let (result, ending) = (
                record.kind.winner.map_or("draw", Side::name),
                record.kind.ending.map_or("", Named::name),
            );
            self.line.clear();
            #[cfg(feature = "parquet")]
            if let GamesOutput::Parquet(writer) = &mut self.output {
                write_turns(turns, &mut self.line);
                let texts = [&*cell.cell, &cell.variant, first, second, result, ending, &self.line];
                writer
                    .push(texts, [game, number, turns.len() as u64])
                    .map_err(io::Error::from)
                    .on(&self.path)?;
                continue;
            }
            let _ = write!(self.line, "{},{game},{number},", cell.cell);
            for name in [&*cell.variant, first, second] {
                let quote = if name.contains(',') { "\"" } else { "" };
                self.line.extend([quote, name, quote, ","]);
            }
            let _ = write!(self.line, "{result},{ending},{},", turns.len());
            write_turns(turns, &mut self.line);
            self.line.push('\n');
            self.output.write_text(&self.line).on(&self.path)?;
        }
        Ok(())
    }
}
