use std::path::PathBuf;

use super::terminal::{CommandResult, ExitStatus, say};
use crate::base::disk::write_new_file;

/// Write a commented experiment to start from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat init mine.toml && millstat run mine.toml")]
pub struct InitArgs {
    /// The file to write
    #[arg(default_value = "experiment.toml")]
    file: PathBuf,
    /// Replace it if it exists
    #[arg(long)]
    force: bool,
}

impl InitArgs {
    pub fn run(self) -> CommandResult {
        write_new_file(
            &self.file,
            self.force,
            include_bytes!("../../../experiments/template.toml"),
        )?;
        say(format_args!("Wrote {0}. Run it with:\n  millstat run {0}", self.file.display()));
        Ok(ExitStatus::Done)
    }
}
