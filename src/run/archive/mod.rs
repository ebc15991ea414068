//! Games from files, as CSV or PGN: reading them, replaying them, summing them up and converting them.

mod analyze;
mod convert;
mod finished_run;
mod left_out;
mod pgn_games;
mod pgn_writer;
mod pools;
mod reader;
mod recorded;
mod replay;
mod row;
mod row_parser;
mod sheet_games;
mod sorter;
mod verify;
mod whole_game;

pub use analyze::{AnalysisOptions, analyze};
pub use convert::Conversion;
pub use finished_run::{caveats_of, findings_of_run};
pub use pools::EVERYONE;
pub use reader::{GamesReader, WrittenGame};
pub use recorded::RecordedGame;
pub use replay::{GameSetup, replay};
pub use row::{GameRow, clear_result, given};
pub use sheet_games::ColumnNames;
pub use verify::{Verified, verify};
