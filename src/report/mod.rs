//! Results as tables, as text for the terminal, and as pictures.

pub mod drawing;
pub mod figures;
pub mod page;
pub mod readable;
mod saved;
mod table;
pub mod tables;
mod value;
pub mod warnings;

pub use saved::{Saved, SavedRow};
pub use table::{Format, Table, printable};
pub use value::Value;
pub(crate) use value::row;
