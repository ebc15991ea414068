use std::path::PathBuf;

use itertools::Itertools;

use super::going_on::{OccupiedFlags, interrupted, offer_to_resume};
use super::interrupt::Interrupt;
use super::options::{FormatFlag, ThreadsFlag};
use super::terminal::{CommandResult, print_table, say, say_all};
use crate::base::input::whole;
use crate::experiment::definition::Experiment;
use crate::render::table::{Format, Table};
use crate::run::lifecycle::fields_in;
use crate::solve::Tablebase;
use crate::study::blunders::{BlunderJob, Blunders, labelled, overview};
use crate::study::export::refresh_report;

/// Measure how often a run's engines throw away a win or a draw
///
/// It judges the run's games wherever the tables reach, and sets each engine the same random
/// endgames. A rate counts only turns at which a blunder was possible.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat blunders runs/six --tables tables/six")]
pub struct BlundersArgs {
    /// The output folder of `run` or `match`, which gets blunders.csv and blunder_parity.csv
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A folder that `solve` wrote; give one for each game of the run
    #[arg(long, value_name = "DIR", required = true)]
    tables: Vec<PathBuf>,
    /// How many won endgames each engine is set, and as many drawn ones
    #[arg(long, value_name = "N", default_value_t = 1000, allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 0_u64..=1_000_000))]
    positions: u64,
    /// Also give the rates while placing, sliding and flying
    #[arg(long)]
    by_phase: bool,
    /// Also write course.csv: who holds the win, turn by turn. It needs the whole game's tables
    #[arg(long)]
    course: bool,
    /// Also set the run's programs the endgames. This starts whatever its experiment/experiment.toml
    /// names, so look at that file if the folder is someone else's
    #[arg(long)]
    programs: bool,
    #[command(flatten)]
    occupied: OccupiedFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    format: FormatFlag,
}

impl BlundersArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let tables: Vec<_> =
            self.tables.iter().map(|dir| Tablebase::open_whole(dir)).try_collect()?;
        let runner = self.threads.runner("games and positions", interrupt)?;
        let experiment = self
            .programs
            .then(|| Experiment::new(&fields_in(&self.folder, &runner.resources)?))
            .transpose()?;
        let cells = experiment.into_iter().flat_map(|experiment| experiment.cells);
        let job = BlunderJob {
            custom: cells.flat_map(|cell| cell.names().into_iter().zip([cell.a, cell.b])).collect(),
            tables: &tables,
            positions: self.positions,
            by_phase: self.by_phase,
            follows_course: self.course,
            if_occupied: self.occupied.if_occupied(),
        };
        let found = job.run(&self.folder, &runner);
        runner.progress.finish();
        let if_occupied = Some(job.if_occupied);
        let Some(Blunders { rows, plan, notes }) = offer_to_resume(found, if_occupied)? else {
            return Ok(interrupted(if_occupied));
        };
        say_all("note", notes);
        say_all("warning", refresh_report(&self.folder));
        say("`millstat report` draws these too.");
        match self.format.format {
            Format::Csv | Format::Json => print_table(Table::of(rows), self.format.format),
            format => print_table(overview(&labelled(rows, &plan)), format),
        }
    }
}
