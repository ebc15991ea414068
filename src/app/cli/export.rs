use std::path::PathBuf;

use itertools::Itertools;

use super::options::{EncodingFlag, one_of};
use super::terminal::{CommandResult, print_table, say_all, say_caveats};
use crate::base::disk::folder_of;
use crate::base::error::{Result, bad_input};
use crate::base::input::sheet::column_name;
use crate::experiment::results::tables::{CrossRow, is_run_table};
use crate::experiment::results::{Caveat, CaveatKind};
use crate::render::table::{FileRow, Format, StoredTable};
use crate::run::archive::caveats_of;
use crate::run::store::{Folder, Manifest, check_table, read_manifest};
use crate::study::export::{TidyGames, main_tables, rounded_table, why_absent};

const OPPONENT: &str = "opponent";

/// Print a table as JSON, Markdown or LaTeX, as it is or rounded for a paper, or tidy games
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat export runs/mine --format latex --columns metric,estimate,low,high\n  \
                        millstat export runs/sweep --format latex --pivot depth --where metric=first_win\n  \
                        millstat export runs/sweep --tidy > games.csv"
)]
pub struct ExportArgs {
    /// A table that millstat wrote, or a result folder for its main table
    table: PathBuf,
    /// How to print it [default: markdown, or csv with --tidy]
    #[arg(long, value_parser = one_of::<Format>(), ignore_case = true)]
    format: Option<Format>,
    /// Print a row for each game of a run, with its cell's settings and the cluster of its opening
    #[arg(long, conflicts_with_all = ["rounded", "pivot"])]
    tidy: bool,
    /// Round it, with each estimate beside its interval, as the terminal does. In LaTeX it
    /// needs the package booktabs
    #[arg(long)]
    rounded: bool,
    /// Give a summary one column for each value of this axis, such as depth or variant, or
    /// with `opponent` give the cross table one for each opponent. It is rounded too
    #[arg(long, value_name = "AXIS", num_args = 0..=1, default_missing_value = OPPONENT)]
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
        if self.tidy { self.print_tidy_games(&conditions) } else { self.print_stored(&conditions) }
    }

    fn print_tidy_games(&self, conditions: &[(&str, &str)]) -> CommandResult {
        let folder = if self.table.is_file() { folder_of(&self.table) } else { &self.table };
        let manifest = Folder::finished_job(folder)?;
        let caveats = caveats_of(folder, &manifest).unwrap_or_default();
        let mut games = TidyGames::open(folder, &manifest, &caveats)?;
        let note = games.note.take();
        let table = games.table().filtered(conditions)?.select(&self.columns)?;
        say_all("note", note);
        say_caveats(caveats.only(|it| it.kind != CaveatKind::Rough).lines(&manifest.job.plan()));
        let printed = print_table(table, self.format.unwrap_or(Format::Csv))?;
        games.finish()?;
        Ok(printed)
    }

    fn print_stored(&self, conditions: &[(&str, &str)]) -> CommandResult {
        let path = self.stored_file()?;
        let stored = StoredTable::read(&self.encoding.of(&path), conditions)?;
        check_table(&path)?;
        let (folder, mut notes) = (folder_of(&path), Vec::new());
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
            // A table tells of its own rough intervals, in a column or in a note.
            let plan = run.job.plan();
            let is_told = |it: &Caveat| it.kind == CaveatKind::Rough && plan.rating.is_none();
            let mut caveats = caveats_of(folder, &run).unwrap_or_default();
            if let Some(cells) = ["cell", "cells"].iter().find_map(|name| stored.values_in(name)) {
                caveats = caveats.of(&cells.flat_map(str::split_whitespace).unique().collect_vec());
            }
            say_caveats(caveats.only(|it| !is_told(it)).lines(&plan));
        }
        print_table(table, self.format.unwrap_or(Format::Markdown))
    }

    /// The one that is named, or that stands for the folder.
    fn stored_file(&self) -> Result<PathBuf> {
        let is_cross_table = self.table.is_dir() && self.pivot.as_deref() == Some(OPPONENT);
        let mut main_tables = main_tables().map(|name| self.table.join(name));
        let path = match is_cross_table {
            true => Some(self.table.join(CrossRow::FILE)),
            false => main_tables.find(|path| path.is_file() || check_table(path).is_err()),
        };
        let path = path.unwrap_or_else(|| self.table.clone());
        if path.is_dir() {
            // This says why a folder has no table, if its job is unfinished.
            Folder::finished_job(&path)?;
        }
        let why_absent = || {
            let (folder, name) = (folder_of(&path), path.file_name()?.to_str()?);
            let manifest =
                read_manifest(folder).ok()?.filter(|it| !it.lists(name) && !path.exists())?;
            why_absent(name.trim_end_matches(".csv"), folder, &manifest)
        };
        why_absent().map_or(Ok(path.clone()), |why| Err(bad_input!("{why}")))
    }
}
