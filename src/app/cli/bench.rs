use clap::builder::PossibleValuesParser;
use itertools::Itertools;

use super::options::FormatFlag;
use super::terminal::{CommandResult, print_table};
use crate::base::cpu::Cpu;
use crate::base::input::whole;
use crate::experiment::definition::MOST_GAMES;
use crate::render::table::Table;
use crate::run::bench::{WORKLOADS, Workload};

/// Time fixed workloads on one core, and print their node counts and fingerprints
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat bench medium random-nine")]
pub struct BenchArgs {
    /// The workloads to time [default: all]
    #[arg(value_parser = PossibleValuesParser::new(WORKLOADS.map(|workload| workload.name)))]
    workloads: Vec<String>,
    /// Games in each workload, in place of its usual number
    #[arg(long, value_name = "N", value_parser = |text: &str| whole(text, 1..=MOST_GAMES))]
    games: Option<u64>,
    #[command(flatten)]
    format: FormatFlag,
}

impl BenchArgs {
    pub fn run(self) -> CommandResult {
        let cpu = Cpu::from_environment()?;
        let is_wanted = |w: &&Workload| {
            self.workloads.is_empty() || self.workloads.iter().any(|name| name == w.name)
        };
        let rows: Vec<_> =
            WORKLOADS.iter().filter(is_wanted).map(|it| it.time(self.games, cpu)).try_collect()?;
        print_table(Table::of(rows), self.format.format)
    }
}
