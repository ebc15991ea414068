//! Result folders and the files in them: the manifest, the journal and the games file.

mod completeness;
mod costs;
mod details_writer;
mod folder;
mod games_file;
mod games_format;
pub mod identity;
mod journal;
mod manifest;
mod programs;
mod reading;
mod relation;
pub mod rows;
mod workplace;

pub use completeness::{check_table, check_tables, listed_rows};
pub use costs::{TurnCosts, costs_in};
pub use details_writer::DetailsWriter;
pub use folder::{Folder, Keep};
pub use games_file::{CellRows, create_games_file};
pub use games_format::{GamesFormat, is_games_file};
pub use identity::{Games, Job};
pub use journal::{CellKey, JOURNAL, Journal};
pub use manifest::{MANIFEST, Manifest, Timings};
pub use programs::{ProgramTraces, SampleTurns};
pub use reading::{TUNING_JOURNAL, points_of_tuning, read_manifest};
pub use relation::{Relation, WasBegun};
pub use workplace::Workplace;
