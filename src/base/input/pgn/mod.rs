//! The syntax of PGN, with no knowledge of the game: tags, comments, variations and results.

mod file;
mod lines;
mod main_line;
mod tag;

pub use file::{PgnFile, PgnGame};
pub use main_line::{MainLine, RESULTS};
pub use tag::{Tag, has_tags};
