use std::path::PathBuf;

use super::terminal::{CommandResult, print};
use crate::publish::report;

/// Draw figures and one HTML page for a finished run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat report runs/diagonals")]
pub struct ReportArgs {
    /// The output folder of `run`, `match`, `analyze`, `merge` or `reproduce`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl ReportArgs {
    pub fn run(self) -> CommandResult {
        let files = report(&self.folder)?;
        print(|to| {
            files.iter().try_for_each(|name| writeln!(to, "{}", self.folder.join(name).display()))
        })
    }
}
