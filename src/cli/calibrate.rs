use super::options::{FormatFlag, ThreadsFlag};
use super::terminal::{Exit, Outcome, print_table};
use crate::engine::Resources;
use crate::input::whole;
use crate::study::calibration::{REPEATS, calibrate};

/// Measure the coverage of every interval, and the SPRT's error rates, by simulation
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat calibrate --repeats 1000")]
pub struct Args {
    /// Simulated studies for each case
    #[arg(long, value_name = "N", default_value_t = REPEATS, value_parser = |text: &str| whole(text, 1_u64..=1 << 30))]
    repeats: u64,
    /// The seed of the simulation
    #[arg(long, default_value_t = 1, value_parser = super::options::seed, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub fn run(self) -> Outcome {
        let pool = self.threads.pool()?;
        let table = calibrate(self.repeats, self.seed, &pool, &Resources::default());
        table.map_or(Ok(Exit::Interrupted), |table| print_table(table, self.format.format))
    }
}
