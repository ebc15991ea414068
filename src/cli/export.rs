use std::path::PathBuf;

use super::options::one_of;
use super::terminal::{CommandResult, print_table};
use crate::table::{Format, StoredTable};

/// Print a CSV table as JSON, Markdown or LaTeX
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  millstat export results/claims.csv --format latex --columns claim,estimate,verdict"
)]
pub struct ExportArgs {
    /// A table that millstat wrote
    table: PathBuf,
    /// How to print it
    #[arg(long, value_parser = one_of::<Format>(), default_value = "markdown", ignore_case = true)]
    format: Format,
    /// The columns to keep, in this order [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,
    /// Keep only the rows with this value, as in metric=a_score; may be repeated
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    conditions: Vec<String>,
}

impl ExportArgs {
    pub fn run(self) -> CommandResult {
        let conditions: Vec<_> =
            self.conditions.iter().map(|c| c.split_once('=').unwrap_or((c, ""))).collect();
        let stored = StoredTable::read(&self.table, &conditions)?;
        print_table(stored.table(&self.columns)?, self.format)
    }
}
