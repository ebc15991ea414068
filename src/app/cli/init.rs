use std::path::{Path, PathBuf};

use super::terminal::{CommandResult, ExitStatus, say};
use crate::base::disk::write_new_file;

/// Write a commented experiment, or an engine in Python, to start from
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  millstat init mine.toml && millstat run mine.toml\n  \
                        millstat init mine.py && millstat match ./mine.py easy")]
pub struct InitArgs {
    /// The file to write, which is an engine if it ends in .py
    #[arg(default_value = "experiment.toml")]
    file: PathBuf,
    /// Replace it if it exists
    #[arg(long)]
    force: bool,
}

impl InitArgs {
    pub fn run(self) -> CommandResult {
        let file = self.file.display();
        if self.file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("py")) {
            let engine = include_bytes!("../../../examples/alphabeta.py");
            write_new_file(&self.file, self.force, engine)?;
            let program = Path::new(".").join(&self.file);
            say(format_args!("Wrote {file}. It needs millstat's Python package. Try it with:"));
            say(format_args!("  millstat match {} easy --games 100", program.display()));
        } else {
            let template = include_bytes!("../../../experiments/template.toml");
            write_new_file(&self.file, self.force, template)?;
            say(format_args!("Wrote {file}. Run it with:\n  millstat run {file}"));
        }
        Ok(ExitStatus::Done)
    }
}
