//! A picture, and the numbers in it.

use crate::table::Table;

pub const MOST_PANELS: usize = 12;

pub struct Figure {
    /// The stem of its files.
    pub name: String,
    pub caption: String,
    pub svg: String,
    pub data: Table<'static>,
}
