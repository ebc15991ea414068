//! The syntax of PGN, with no knowledge of the game: tags, comments, variations and results.

mod file;
mod main_line;

pub use file::{PgnFile, PgnGame, has_tags};
pub use main_line::{MainLine, RESULTS};
