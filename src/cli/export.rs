use std::path::PathBuf;

use super::terminal::{Outcome, print_table};
use crate::report::{Format, Saved};

/// Print a CSV table as JSON, Markdown or LaTeX
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  millstat export results/claims.csv --format latex --columns claim,estimate,verdict"
)]
pub struct Args {
    /// A table that millstat wrote
    table: PathBuf,
    /// How to print it
    #[arg(long, value_enum, default_value = "markdown", ignore_case = true)]
    format: Format,
    /// The columns to keep, in this order [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,
    /// Keep only the rows with this value, as in metric=a_score; may be repeated
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    conditions: Vec<String>,
}

impl Args {
    pub fn run(self) -> Outcome {
        let conditions: Vec<_> =
            self.conditions.iter().map(|c| c.split_once('=').unwrap_or((c, ""))).collect();
        let saved = Saved::read(&self.table, &conditions)?;
        print_table(saved.table(&self.columns)?, self.format)
    }
}
