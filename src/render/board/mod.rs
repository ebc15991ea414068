//! The board, drawn for a page, for paper and for the terminal.

mod printable;
mod scene;
mod svg;
mod text;

pub use printable::{Paper, printable_set};
pub use scene::Scene;
pub use text::{LEGEND, piece_letter};
