use std::path::{Path, PathBuf};

use super::options::{EncodingFlag, one_of};
use super::terminal::{CommandResult, print_table, say_all, say_caveats};
use crate::base::input::sheet::column_name;
use crate::experiment::results::tables::is_run_table;
use crate::render::table::{Format, StoredTable};
use crate::run::archive::caveats_of;
use crate::run::store::{Folder, Manifest, check_table, read_manifest};
use crate::study::export::{main_tables, rounded_table};

/// Print a table as JSON, Markdown or LaTeX, as it is or rounded for a paper
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat export runs/mine --format latex --columns metric,estimate,low,high\n  \
                        millstat export runs/sweep --format latex --pivot depth --where metric=first_win"
)]
pub struct ExportArgs {
    /// A table that millstat wrote, or a result folder for its main table
    table: PathBuf,
    /// How to print it
    #[arg(long, value_parser = one_of::<Format>(), default_value = "markdown", ignore_case = true)]
    format: Format,
    /// Round it, with each estimate beside its interval, as the terminal does. In LaTeX it
    /// needs the package booktabs
    #[arg(long)]
    rounded: bool,
    /// Give a summary one column for each value of this axis, such as depth or variant; it is
    /// rounded too
    #[arg(long, value_name = "AXIS")]
    pivot: Option<String>,
    /// The columns to keep, in this order [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,
    /// Keep only the rows with this value, as in metric=a_score. Given again for the same column,
    /// it keeps those rows too
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    conditions: Vec<String>,
    #[command(flatten)]
    encoding: EncodingFlag,
}

impl ExportArgs {
    pub fn run(self) -> CommandResult {
        let conditions: Vec<_> =
            self.conditions.iter().map(|c| c.split_once('=').unwrap_or((c, ""))).collect();
        let mut main_tables = main_tables().map(|name| self.table.join(name));
        let path = main_tables.find(|path| path.is_file() || check_table(path).is_err());
        let path = path.unwrap_or(self.table);
        if path.is_dir() {
            // This says why a folder has no table, if its job is unfinished.
            Folder::finished_job(&path)?;
        }
        let stored = StoredTable::read(&self.encoding.of(&path), &conditions)?;
        check_table(&path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut notes = Vec::new();
        if stored.is_empty() && !conditions.is_empty() {
            notes.push("no row has the values that --where asks for".into());
        }
        let table = match self.rounded || self.pivot.is_some() {
            true => {
                let by_metric =
                    conditions.iter().any(|(column, _)| column_name(column) == "metric");
                rounded_table(&stored, folder, self.pivot.as_deref(), by_metric, &mut notes)?
            }
            false => stored.table(),
        };
        let table = table.select(&self.columns)?;
        say_all("note", notes);
        let is_its_table = |run: &Manifest| {
            run.files.iter().any(|name| is_run_table(name) && path.ends_with(name))
        };
        if let Some(run) = read_manifest(folder).ok().flatten().filter(is_its_table) {
            say_caveats(caveats_of(folder, &run).unwrap_or_default().lines(&run.job.plan()));
        }
        print_table(table, self.format)
    }
}
