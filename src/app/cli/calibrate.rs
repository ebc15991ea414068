use super::options::{FormatFlag, ThreadsFlag};
use super::terminal::{CommandResult, ExitStatus, print_table};
use crate::base::input::whole;
use crate::engine::Resources;
use crate::render::table::{Format, Table};
use crate::study::reproduce::calibration::{REPEATS, calibrate, worst_cases};

/// Measure the coverage of every interval, and the SPRT's error rates, by simulation
///
/// It prints the worst case of each method, and as CSV or JSON every case.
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
        match (rows, self.format.format) {
            (None, _) => Ok(ExitStatus::Interrupted),
            (Some(rows), format @ (Format::Csv | Format::Json)) => {
                print_table(Table::of(rows), format)
            }
            (Some(rows), format) => print_table(worst_cases(&rows), format),
        }
    }
}
