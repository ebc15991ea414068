//! Result folders and the files in them: the manifest, the journal and the games file.

mod column;
mod completeness;
mod costs;
mod details_writer;
mod folder;
mod game_line;
mod games_format;
mod games_writer;
mod journal;
mod manifest;
#[cfg(feature = "parquet")]
mod parquet;
mod programs;
mod row_file;

pub use column::{Column, ColumnType};
pub use completeness::{check_table, check_tables, listed_rows};
pub use costs::{TurnCosts, costs_in};
pub use details_writer::DetailsWriter;
pub use folder::{Folder, JOURNAL, Keep, TURNS, WORK_FOLDER};
pub use games_format::{GamesFormat, is_games_file};
pub use games_writer::GamesWriter;
pub use journal::{CellKey, Journal};
pub use manifest::{CellOutcome, MANIFEST, Manifest, RunKind, Selection, Timings};
#[cfg(feature = "parquet")]
pub use parquet::parquet_as_text;
pub use programs::{ProgramTraces, SampleTurns, successors};
pub use row_file::RowFile;
