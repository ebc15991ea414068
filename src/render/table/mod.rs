//! Tables: row types under serde, the formats that they are written in, and reading them back.
//!
//! A row type's fields are its columns, in order. A field that is a struct stands for its own
//! fields, so tables share runs of columns such as [`Bounds`].

mod bounds;
mod columns;
mod deserialize;
mod format;
mod printed;
mod rounded;
mod rows;
mod serialize;
mod stored;
mod text;
mod value;
mod write;

pub use bounds::Bounds;
pub use columns::{NamedColumns, Words};
pub use format::Format;
pub use rounded::{Rounded, Unit, counted, counted_with, percent, thousands};
pub(crate) use rows::file_row;
pub use rows::{FileRow, Table};
pub use serialize::cells_of;
pub use stored::{
    StoredTable, built_in_rows, count_whole_rows, each_row, read_rows, read_rows_where,
};
pub use text::{escape, guarded, printable, unguarded};
pub use value::Value;
pub(crate) use value::row;
