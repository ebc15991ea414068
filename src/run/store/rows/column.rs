//! The columns of the files that are written row by row.

/// Its name and its type, which only Parquet stores.
pub type Column<'a> = (&'a str, ColumnType);

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnType {
    Text,
    /// Text that hardly ever repeats, which is not worth a dictionary or a range.
    LongText,
    MaybeText,
    Whole,
    MaybeWhole,
    Real,
    Truth,
}
