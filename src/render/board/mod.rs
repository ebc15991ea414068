//! The board, drawn for a page, for paper and for the terminal.

mod pdf;
mod scene;
mod svg;
mod text;

pub use pdf::{Paper, printable_set};
pub use scene::Scene;

pub use text::{LEGEND, piece_letter};
