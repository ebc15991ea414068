use std::path::PathBuf;

use itertools::Itertools;

use super::options::{EncodingFlag, ThreadsFlag};
use super::progress::progress_bar;
use super::terminal::{CommandResult, ExitStatus, say, say_all};
use crate::engine::{LoadedSpec, Resources};
use crate::game::Variant;
use crate::render::table::counted;
use crate::solve::Tablebase;
use crate::study::positions::PositionsJob;

/// Write a row for each turn of a set of games, to train an evaluation on
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat positions runs/mine --judge v4 --out positions.csv\n  \
                        millstat positions club.pgn --tables tables/nine --distinct --out club.parquet"
)]
pub struct PositionsArgs {
    /// The output folder of `run` or `match`, or a CSV or PGN file of games
    #[arg(value_name = "DIR|FILE")]
    games: PathBuf,
    /// The file to write, which ends in .csv, .csv.gz or .parquet
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Add the true `value` and the `best` turns, from a folder that `solve` wrote; give one for each game
    #[arg(long, value_name = "DIR")]
    tables: Vec<PathBuf>,
    /// Add this engine's `score` for the side to move
    #[arg(long, value_name = "ENGINE", value_parser = LoadedSpec::open)]
    judge: Option<LoadedSpec>,
    /// Keep only the first row of each position, up to symmetry. Memory then grows with the rows
    #[arg(long)]
    distinct: bool,
    /// The game that a file's games are of [default: the one that each names]
    #[arg(long)]
    variant: Option<Variant>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
}

impl PositionsArgs {
    pub fn run(self) -> CommandResult {
        let tables: Vec<_> = self.tables.iter().map(|dir| Tablebase::open(dir)).try_collect()?;
        let (progress, mut notes) = (progress_bar("games"), Vec::new());
        let job = PositionsJob {
            games: self.encoding.of(&self.games),
            out: &self.out,
            force: self.force,
            variant: self.variant,
            tables: &tables,
            judge: self.judge,
            is_distinct: self.distinct,
            resources: Resources::from_environment()?,
            threads: self.threads.count(),
            progress: &progress,
        };
        let rows = job.run(&mut notes);
        progress.finish_and_clear();
        let rows = counted(rows?, "position");
        say_all("note", notes);
        say(format_args!("Wrote {rows} to {}", self.out.display()));
        Ok(ExitStatus::Done)
    }
}
