//! Result folders and the files in them: the manifest, the journal and the games file.

mod column;
mod completeness;
mod costs;
mod details_writer;
mod folder;
mod game_line;
mod games_format;
mod games_writer;
pub mod identity;
mod journal;
mod manifest;
#[cfg(feature = "parquet")]
mod parquet;
mod programs;
mod reading;
mod relation;
mod row_file;
mod workplace;

pub use column::{Column, ColumnType};
pub use completeness::{check_table, check_tables, listed_rows};
pub use costs::{TurnCosts, costs_in};
pub use details_writer::DetailsWriter;
pub use folder::{Folder, Keep};
pub use games_format::{GamesFormat, is_games_file};
pub use games_writer::GamesWriter;
pub use identity::{Games, Job};
pub use journal::{CellKey, JOURNAL, Journal};
pub use manifest::{MANIFEST, Manifest, Timings};
#[cfg(feature = "parquet")]
pub use parquet::parquet_lines;
pub use programs::{ProgramTraces, SampleTurns};
pub use reading::{TUNING_JOURNAL, points_of_tuning, read_manifest};
pub use relation::{Relation, WasBegun};
pub use row_file::RowFile;
pub use workplace::Workplace;
