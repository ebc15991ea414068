//! Writing the games file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::folder::Folder;
use super::game_line::{COLUMNS, GameField, GameLine};
use super::games_format::GamesFormat;
use crate::base::error::{OnPath, Result};
use crate::base::input::Named;
use crate::experiment::definition::{CellInfo, Plan, Starts};
use crate::experiment::results::Pair;
use crate::game::Side;

pub struct GamesWriter {
    path: PathBuf,
    output: GamesOutput,
    line: String,
    /// The bare names of `a` and `b` in the current cell.
    names: [String; 2],
    /// Those of the current cell, or one of 0 where they are not known.
    opening_lengths: Vec<usize>,
    set_ups: Option<Starts>,
    /// How many of the columns it has.
    columns: usize,
}

enum GamesOutput {
    Plain(BufWriter<File>),
    Gzip(BufWriter<Box<GzEncoder<File>>>),
    #[cfg(feature = "parquet")]
    Parquet(Box<super::parquet::ParquetWriter>),
}

impl GamesWriter {
    pub fn create(
        folder: &mut Folder,
        prefix: &str,
        format: GamesFormat,
        plan: &Plan,
    ) -> Result<Self> {
        const BUFFER: usize = 1 << 18;
        let columns = COLUMNS.len() - usize::from(!plan.has_set_ups());
        let (file, path) = folder.create(&format!("{prefix}{}", format.file_name()))?;
        let mut output = match format {
            GamesFormat::Csv => GamesOutput::Plain(BufWriter::with_capacity(BUFFER, file)),
            GamesFormat::Gzip => {
                let packed = GzEncoder::new(file, Compression::new(2));
                GamesOutput::Gzip(BufWriter::with_capacity(BUFFER, packed.into()))
            }
            #[cfg(feature = "parquet")]
            GamesFormat::Parquet => {
                let writer = super::parquet::ParquetWriter::new(file, "games", &COLUMNS[..columns]);
                GamesOutput::Parquet(writer.map_err(io::Error::from).on(&path)?.into())
            }
        };
        let mut line = String::new();
        if format.is_csv() {
            let header = COLUMNS.map(|(name, _)| GameField::Text(name));
            output.write(header, columns, &mut line).on(&path)?;
        }
        let (names, opening_lengths, set_ups) = Default::default();
        Ok(Self { path, output, line, names, opening_lengths, set_ups, columns })
    }

    pub fn begin_cell(&mut self, plan: &Plan, cell: &CellInfo) {
        self.names = [cell.a.bare(), cell.b.bare()];
        self.opening_lengths = plan.opening_lengths(cell).unwrap_or(vec![0]);
        self.set_ups = plan.set_ups(cell);
    }

    pub fn write(&mut self, cell: &CellInfo, number: u64, pair: Pair) -> Result<()> {
        let opening_length =
            self.opening_lengths[(number % self.opening_lengths.len() as u64) as usize];
        let start = self.set_ups.as_ref().map(|starts| starts.position(number));
        let is_set_up = |start: &_| cell.variant.meaning().is_some_and(|it| it.start() != *start);
        let fen = start.filter(is_set_up).map(|start| start.fen()).unwrap_or_default();
        for (index, (record, turns)) in pair.records.iter().zip(pair.turns).enumerate() {
            let (kind, engines) = (record.kind, [&cell.a, &cell.b]);
            let fields = [
                GameField::Text(&cell.cell),
                GameField::Whole(2 * number + index as u64),
                GameField::Whole(number),
                GameField::Text(&cell.variant),
                GameField::Text(engines[index]),
                GameField::Text(engines[1 - index]),
                GameField::Text(kind.winner.map_or("draw", Side::name)),
                GameField::Text(kind.ending.map_or("", Named::name)),
                GameField::Whole(turns.len() as u64),
                GameField::Turns(turns),
                GameField::Text(&self.names[index]),
                GameField::Text(&self.names[1 - index]),
                GameField::Turns(&turns[..opening_length.min(turns.len())]),
                GameField::Halves(kind.points(kind.a_side)),
                GameField::MaybeWhole(record.first_shot.map(u64::from)),
                GameField::Position(&fen),
            ];
            self.output.write(fields, self.columns, &mut self.line).on(&self.path)?;
        }
        Ok(())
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
    /// `line` is only a buffer.
    fn write(&mut self, fields: GameLine, columns: usize, line: &mut String) -> io::Result<()> {
        let fields = fields.into_iter().take(columns);
        let file: &mut dyn Write = match self {
            Self::Plain(file) => file,
            Self::Gzip(file) => file,
            #[cfg(feature = "parquet")]
            Self::Parquet(writer) => return Ok(writer.push(fields.map(Into::into))?),
        };
        line.clear();
        for field in fields {
            field.write_csv(line);
            line.push(',');
        }
        line.pop();
        line.push('\n');
        file.write_all(line.as_bytes())
    }
}
