//! The engine-dependent claims, judged again for each engine of a declared grid.

mod figures;
mod section;
mod settings;
mod tables;
mod universe;

pub use section::section;
pub use tables::{FILES, FittedRow, SpreadRow, name_with_slip, write_tables};
pub use universe::{Fit, Multiverse};
