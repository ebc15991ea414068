use super::options::{FormatFlag, ThreadsFlag};
use super::terminal::{CommandResult, ExitStatus, print_table};
use crate::engine::Resources;
use crate::input::whole;
use crate::reproduce::calibration::{REPEATS, calibrate};
use crate::table::Table;

/// Measure the coverage of every interval, and the SPRT's error rates, by simulation
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat calibrate --repeats 1000")]
pub struct CalibrateArgs {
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

impl CalibrateArgs {
    pub fn run(self) -> CommandResult {
        let pool = self.threads.pool()?;
        let rows = calibrate(self.repeats, self.seed, &pool, &Resources::default());
        rows.map_or(Ok(ExitStatus::Interrupted), |rows| {
            print_table(Table::of(rows), self.format.format)
        })
    }
}
