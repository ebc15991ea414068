//! Tables: row types under serde, the formats that they are written in, and reading them back.
//!
//! A row type's fields are its columns, in order. A field that is a struct stands for its own
//! fields, so tables share runs of columns such as [`Bounds`].

mod rounded;
mod rows;
mod serialize;
mod stored;
mod value;
mod write;

pub use rounded::{
    Bounds, OneSided, Rounded, Unit, capitalised, counted, counted_with, listed, listed_up_to,
    percent, thousands,
};
pub(crate) use rows::file_row;
pub use rows::{FileRow, Format, Table};
pub use serialize::{NamedColumns, Words, cells_of};
pub use stored::{
    MOST_REPORTED_ROWS, StoredTable, built_in_rows, count_whole_rows, each_row, read_rows,
    read_rows_where,
};
pub(crate) use value::row;
pub use value::{Value, escape, is_formula, printable, unguarded};
pub use write::markdown;
