//! The board, drawn for a page, for paper and for the terminal.

mod svg;

pub use svg::{coloured_board, position_board};
