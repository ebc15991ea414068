use clap::builder::PossibleValuesParser;
use itertools::Itertools;

use super::options::FormatFlag;
use super::terminal::{Outcome, print_table};
use crate::cpu::Cpu;
use crate::experiment::MOST_GAMES;
use crate::input::whole;
use crate::report::{Table, row};
use crate::study::bench::{Timing, WORKLOADS, Workload};

/// Time fixed workloads on one core, and print their node counts and fingerprints
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat bench medium random-nine")]
pub struct Args {
    /// The workloads to time [default: all]
    #[arg(value_parser = PossibleValuesParser::new(WORKLOADS.map(|workload| workload.name)))]
    workloads: Vec<String>,
    /// Games in each workload, in place of its usual number
    #[arg(long, value_name = "N", value_parser = |text: &str| whole(text, 1..=MOST_GAMES))]
    games: Option<u64>,
    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub fn run(self) -> Outcome {
        let cpu = Cpu::from_environment()?;
        let is_wanted = |w: &&Workload| {
            self.workloads.is_empty() || self.workloads.iter().any(|name| name == w.name)
        };
        let time = |workload: &Workload| {
            let Timing { games, turns, seconds, nodes, fingerprint } =
                workload.time(self.games, cpu)?;
            let (game_rate, turn_rate) =
                ((10.0 * games as f64 / seconds).round() / 10.0, (turns as f64 / seconds) as u64);
            anyhow::Ok(row![
                workload.name,
                games,
                game_rate,
                turn_rate,
                nodes,
                format!("{fingerprint:016x}"),
                cpu.name
            ])
        };
        let rows: Vec<_> = WORKLOADS.iter().filter(is_wanted).map(time).try_collect()?;
        let columns =
            "workload,games,games_per_second,turns_per_second,nodes,fingerprint,instruction_set";
        print_table(Table::new(columns, rows), self.format.format)
    }
}
