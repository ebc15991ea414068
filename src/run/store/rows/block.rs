//! Rows in memory, laid out as their file wants them.

use super::field::Field;
#[cfg(feature = "parquet")]
use super::parquet::ColumnValues;

#[derive(Clone)]
pub enum RowBlock {
    Text(Vec<u8>),
    #[cfg(feature = "parquet")]
    Columns(Vec<ColumnValues>),
}

impl RowBlock {
    pub fn push(&mut self, row: &[Field]) {
        match self {
            Self::Text(text) => {
                for field in row {
                    field.write_csv(text);
                    text.push(b',');
                }
                text.pop();
                text.push(b'\n');
            }
            #[cfg(feature = "parquet")]
            Self::Columns(columns) => {
                columns.iter_mut().zip(row).for_each(|(column, &field)| column.push(field))
            }
        }
    }

    /// Both must be of one file.
    pub fn append(&mut self, more: &Self) {
        match (self, more) {
            (Self::Text(text), Self::Text(more)) => text.extend_from_slice(more),
            #[cfg(feature = "parquet")]
            (Self::Columns(columns), Self::Columns(more)) => {
                columns.iter_mut().zip(more).for_each(|(column, more)| column.append(more))
            }
            #[cfg(feature = "parquet")]
            _ => unreachable!("a file has one format"),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            #[cfg(feature = "parquet")]
            Self::Columns(columns) => columns.iter().map(ColumnValues::bytes).sum(),
        }
    }
}
