//! The engine-dependent claims, judged again for each engine of a declared grid.

mod section;
mod tables;
mod universe;

pub use section::{SECTION, section};
pub use tables::{FILES, FittedRow, SpreadRow, name_with_slip, write_tables};
pub use universe::{Fit, Multiverse};
