//! A file that takes its rows in order, and lets any thread pack them.
//!
//! Where a block ends depends only on the rows, so the file is the same on any number of threads.

use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io::{self, Write};
use std::mem::replace;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

use super::block::RowBlock;
use super::column::Column;
use super::field::Field;
use super::gzip::{GzipPiece, GzipWriter};
#[cfg(feature = "parquet")]
use super::parquet::{ColumnValues, ParquetWriter, RowGroup};
use crate::base::conveyor::locked;
use crate::base::error::{OnPath, Result};
use crate::run::store::GamesFormat;

pub struct RowFile {
    path: PathBuf,
    format: GamesFormat,
    empty_block: RowBlock,
    intake: Mutex<Intake>,
    outlet: Mutex<Outlet>,
}

struct Intake {
    open: RowBlock,
    full: VecDeque<RowBlock>,
    taken: u64,
}

struct Outlet {
    output: Output,
    /// Blocks that were packed sooner than those before them, by their numbers.
    early: BTreeMap<u64, PackedBlock>,
    written: u64,
}

enum Output {
    Plain(File),
    Gzip(GzipWriter),
    #[cfg(feature = "parquet")]
    Parquet(Box<ParquetWriter>),
}

enum PackedBlock {
    Plain(Vec<u8>),
    Gzip(GzipPiece),
    #[cfg(feature = "parquet")]
    Parquet(RowGroup),
}

impl RowFile {
    /// A file of text with no `columns` gets no header.
    pub fn new(file: &File, path: &Path, format: GamesFormat, columns: &[Column]) -> Result<Self> {
        let (file, text) = (file.try_clone().on(path)?, RowBlock::Text(Vec::new()));
        let (output, empty_block) = match format {
            GamesFormat::Csv => (Output::Plain(file), text),
            GamesFormat::Gzip => (Output::Gzip(GzipWriter::new(file).on(path)?), text),
            #[cfg(feature = "parquet")]
            GamesFormat::Parquet => (
                Output::Parquet(ParquetWriter::new(file, columns).on(path)?.into()),
                RowBlock::Columns(ColumnValues::of_each(columns).on(path)?),
            ),
        };
        let mut open = empty_block.clone();
        if format.is_csv() && !columns.is_empty() {
            open.push(&columns.iter().map(|(name, _)| Field::Text(name)).collect_vec());
        }
        let intake = Mutex::new(Intake { open, full: VecDeque::new(), taken: 0 });
        let outlet = Mutex::new(Outlet { output, early: BTreeMap::new(), written: 0 });
        Ok(Self { path: path.to_owned(), format, empty_block, intake, outlet })
    }

    /// For rows that are made on another thread, and appended later.
    pub fn new_block(&self) -> RowBlock {
        self.empty_block.clone()
    }

    /// The rows stay in memory until some thread calls [`Self::pack`].
    pub fn add(&self, fill: impl FnOnce(&mut RowBlock)) {
        let Intake { open, full, .. } = &mut *locked(&self.intake);
        fill(open);
        // Text packs as well in small blocks, which stay in the cache. Parquet's readers like large ones.
        if open.bytes() >= if self.format.is_csv() { 1 << 19 } else { 1 << 23 } {
            full.push_back(replace(open, self.new_block()));
        }
    }

    /// Packs and writes the blocks that are full.
    pub fn pack(&self) -> Result<()> {
        let take = || {
            let mut intake = locked(&self.intake);
            let block = intake.full.pop_front()?;
            intake.taken += 1;
            Some((intake.taken - 1, block))
        };
        while let Some((number, block)) = take() {
            let packed = self.packed(block).on(&self.path)?;
            let Outlet { output, early, written } = &mut *locked(&self.outlet);
            early.insert(number, packed);
            while let Some(packed) = early.remove(written) {
                output.write(packed).on(&self.path)?;
                *written += 1;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let last = replace(&mut locked(&self.intake).open, self.new_block());
        locked(&self.intake).full.extend((last.bytes() > 0).then_some(last));
        self.pack()?;
        match self.outlet.into_inner().unwrap_or_else(PoisonError::into_inner).output {
            Output::Plain(_) => Ok(()),
            Output::Gzip(writer) => writer.finish().on(&self.path),
            #[cfg(feature = "parquet")]
            Output::Parquet(writer) => writer.finish().on(&self.path),
        }
    }

    fn packed(&self, block: RowBlock) -> io::Result<PackedBlock> {
        match block {
            RowBlock::Text(text) if self.format == GamesFormat::Csv => Ok(PackedBlock::Plain(text)),
            RowBlock::Text(text) => GzipPiece::new(&text).map(PackedBlock::Gzip),
            #[cfg(feature = "parquet")]
            RowBlock::Columns(columns) => RowGroup::new(columns).map(PackedBlock::Parquet),
        }
    }
}

impl Output {
    fn write(&mut self, block: PackedBlock) -> io::Result<()> {
        match (self, block) {
            (Self::Plain(file), PackedBlock::Plain(text)) => file.write_all(&text),
            (Self::Gzip(writer), PackedBlock::Gzip(piece)) => writer.write(&piece),
            #[cfg(feature = "parquet")]
            (Self::Parquet(writer), PackedBlock::Parquet(group)) => writer.write(group),
            _ => unreachable!("a file has one format"),
        }
    }
}
