use std::path::PathBuf;

use super::options::FormatFlag;
use super::terminal::{CommandResult, print, print_table, say_caveats};
use crate::render::table::{Format, percent, printable};
use crate::stats::Confidence;
use crate::study::compare::compare;

/// Give the difference between two runs, cell by cell
///
/// Cells are matched on all but the engine under test. Where the two runs share their openings, the
/// difference is taken pair by pair, which makes its interval narrower.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat compare runs/before runs/after")]
pub struct CompareArgs {
    /// The output folder of `run` or `match`
    before: PathBuf,
    /// Another. The difference is this one less the first
    after: PathBuf,
    /// The level of the intervals
    #[arg(long, value_name = "C", default_value = "0.95", allow_negative_numbers = true)]
    confidence: Confidence,
    #[command(flatten)]
    format: FormatFlag,
}

impl CompareArgs {
    pub fn run(self) -> CommandResult {
        let comparison = compare(&self.before, &self.after, self.confidence)?;
        say_caveats(comparison.notes.clone());
        match self.format.format {
            format @ (Format::Csv | Format::Json) => print_table(comparison.table(format), format),
            format => print(|to| {
                let comment = if format == Format::Latex { "% " } else { "" };
                let level = percent(self.confidence.level());
                writeln!(to, "{comment}After less before, with {level} intervals")?;
                comparison.cells.iter().try_for_each(|cells| {
                    writeln!(to, "\n{comment}{}\n", printable(&cells.heading()))?;
                    cells.digest().write(format, to)
                })
            }),
        }
    }
}
