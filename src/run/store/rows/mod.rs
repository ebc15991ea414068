//! Tables that are too long for memory, written as CSV, gzipped CSV or Parquet on all threads.

mod block;
mod column;
mod field;
mod file;
mod gzip;
#[cfg(feature = "parquet")]
mod parquet;

pub use block::RowBlock;
pub use column::{Column, ColumnType};
pub use field::Field;
pub use file::RowFile;
#[cfg(feature = "parquet")]
pub use parquet::parquet_lines;
