//! Result folders and the files in them.

mod files;
mod folder;
mod games_reader;
mod games_writer;
mod logbook;
mod manifest;
#[cfg(feature = "parquet")]
mod parquet;

pub use files::{check_is_new, free_space, lock, write_atomically, write_new_file};
pub use folder::{Folder, JOURNAL, Keep};
pub use games_reader::{ColumnNames, GameRow, GamesReader};
pub use games_writer::{GamesFormat, GamesWriter, is_games_file};
pub use logbook::Logbook;
pub use manifest::{CellOutcome, MANIFEST, Manifest, RunKind, Timings};
