//! Rows, shapes, charts and boards as text, SVG and PDF.

pub mod board;
pub mod charts;
pub mod picture;
pub mod table;
