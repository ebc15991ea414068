//! Results as tables, as text for the terminal, and as pictures.

pub mod readable;
mod table;
pub mod tables;
mod value;
pub mod warnings;

pub use table::{Format, Table, printable};
pub use value::Value;
pub(crate) use value::row;
