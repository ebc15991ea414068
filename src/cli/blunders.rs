use std::path::PathBuf;

use itertools::{Itertools, chain};

use super::options::{FormatFlag, ThreadsFlag};
use super::terminal::{Outcome, print_table, progress_bar, say, say_all};
use crate::engine::Resources;
use crate::input::whole;
use crate::report::readable::with_interval;
use crate::report::{Format, Table, Value, row};
use crate::solve::Tables;
use crate::study::blunders::{Blunders, Judge, Rate};

/// Measure how often a run's engines throw away a win or a draw
///
/// It judges the run's games wherever the tables reach, and sets each engine the same random
/// endgames. A rate counts only turns at which a blunder was possible.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat blunders runs/six --tables tables/six")]
pub struct Args {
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
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub fn run(self) -> Outcome {
        let tables: Vec<_> = self.tables.iter().map(|dir| Tables::open_whole(dir)).try_collect()?;
        let (resources, progress) = (Resources::from_environment()?, progress_bar("positions"));
        let judge = Judge { tables: &tables, positions: self.positions, resources, progress };
        let found = self.threads.pool()?.install(move || judge.judge(&self.folder))?;
        say_all("note", &found.notes);
        say("`millstat report` draws these too.");
        match self.format.format {
            Format::Csv | Format::Json => print_table(found.table(), self.format.format),
            format => print_table(overview(&found), format),
        }
    }
}

/// A row for each engine and sample.
fn overview(found: &Blunders) -> Table<'_> {
    let metrics = ["win_thrown", "draw_thrown", "wrong_result"];
    let is_same =
        |a: &Rate, b: &Rate| (&a.cell, &a.variant, &a.engine) == (&b.cell, &b.variant, &b.engine);
    let rows = found.rates.chunk_by(is_same).map(move |rates| {
        let shown = metrics.map(|metric| {
            let estimate =
                rates.iter().find(|rate| rate.metric == metric).map(|rate| rate.estimate);
            Value::from(estimate.map(|it| with_interval(it.value, it.interval, true)))
        });
        chain(row![&rates[0].variant, &rates[0].engine, rates[0].source()], shown).collect()
    });
    Table::new(&format!("variant,engine,sample,{}", metrics.join(",")), rows)
}
