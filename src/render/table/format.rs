//! The formats that a table can be written in.

use crate::base::input::named;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
    Markdown,
    Latex,
}
named!(Format, "format":
    "table" => Table, "csv" => Csv, "json" => Json, "markdown" => Markdown, "latex" => Latex,
);
