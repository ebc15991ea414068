//! Writing the games file.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::folder::Folder;
use crate::error::{OnPath, Result};
use crate::experiment::CellInfo;
use crate::game::{Side, write_turns};
use crate::input::Named;
use crate::tournament::{GameSink, Pair};

pub const COLUMNS: &str = "cell,game,pair,variant,first,second,result,ending,turns,moves";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum GamesFormat {
    #[default]
    Csv,
    /// CSV compressed with gzip
    #[value(name = "csv.gz")]
    Gzip,
}

impl GamesFormat {
    pub const ALL: [Self; 2] = [Self::Csv, Self::Gzip];

    /// About how much room so many bytes of CSV take.
    pub fn bytes_for(self, csv_bytes: usize) -> usize {
        if self == Self::Csv { csv_bytes } else { csv_bytes / 3 }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Csv => "games.csv",
            Self::Gzip => "games.csv.gz",
        }
    }
}

pub struct GamesWriter {
    path: PathBuf,
    output: Output,
    /// The cell being written, and its columns `variant,first,second` for each side of `a`.
    cell: String,
    players: [String; 2],
    line: String,
}

enum Output {
    Plain(BufWriter<File>),
    Gzip(BufWriter<GzEncoder<File>>),
}

impl GamesWriter {
    pub fn create(folder: &mut Folder, prefix: &str, format: GamesFormat) -> Result<Self> {
        const BUFFER: usize = 1 << 18;
        let (file, path) = folder.create(&format!("{prefix}{}", format.file_name()))?;
        let output = match format {
            GamesFormat::Csv => Output::Plain(BufWriter::with_capacity(BUFFER, file)),
            GamesFormat::Gzip => Output::Gzip(BufWriter::with_capacity(
                BUFFER,
                GzEncoder::new(file, Compression::new(2)),
            )),
        };
        let (cell, players) = Default::default();
        let mut writer = Self { path, output, cell, players, line: format!("{COLUMNS}\n") };
        writer.write_line().map(|()| writer)
    }

    fn write_line(&mut self) -> Result<()> {
        let written = match &mut self.output {
            Output::Plain(file) => file.write_all(self.line.as_bytes()),
            Output::Gzip(file) => file.write_all(self.line.as_bytes()),
        };
        self.line.clear();
        written.on(&self.path)
    }

    pub fn finish(self) -> Result<()> {
        match self.output {
            Output::Plain(mut file) => file.flush(),
            Output::Gzip(file) => {
                file.into_inner().map_err(Into::into).and_then(|mut gz| gz.try_finish())
            }
        }
        .on(&self.path)
    }
}

/// Rows are joined by hand, because only the names can need quotes and they change once a cell.
/// Passing every game's turns through the CSV writer would cost more than playing random ones.
impl GameSink for GamesWriter {
    fn write(&mut self, cell: &CellInfo, number: u64, pair: Pair) -> Result<()> {
        if self.cell != cell.cell {
            self.cell.clone_from(&cell.cell);
            self.players = [[&cell.a, &cell.b], [&cell.b, &cell.a]]
                .map(|[first, second]| csv_fields([&cell.variant, first, second]));
        }
        for (side, (record, turns)) in pair.records.iter().zip(pair.turns).enumerate() {
            let (game, players) = (2 * number + side as u64, &self.players[side]);
            let result = record.kind.winner.map_or("draw", Side::name);
            let (ending, length) = (record.kind.ending.map_or("", Named::name), turns.len());
            let _ = write!(
                self.line,
                "{},{game},{number},{players},{result},{ending},{length},",
                self.cell
            );
            write_turns(turns, &mut self.line);
            self.line.push('\n');
        }
        self.write_line()
    }
}

fn csv_fields(fields: [&String; 3]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let bytes = writer.write_record(fields).ok().and_then(|()| writer.into_inner().ok());
    String::from_utf8_lossy(bytes.unwrap_or_default().trim_ascii_end()).into_owned()
}
