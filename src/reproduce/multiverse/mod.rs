//! The engine-dependent claims, judged again for each engine of a declared grid.

mod figures;
mod tables;
mod universe;

pub use figures::section;
pub use tables::{FILES, SpreadRow, write_tables};
pub use universe::{Universe, engines, experiment, universes};
