//! Games from files: reading them, replaying them, and summing them up.

mod analyze;
mod reader;
mod recorded;
mod replay;
mod row_parser;
mod sorter;
mod verify;

pub use analyze::analyze;
pub use reader::{ColumnNames, GameRow, GamesReader};
pub use recorded::RecordedGame;
pub use replay::replay;
pub use verify::{Verified, verify};
