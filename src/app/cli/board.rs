use std::path::PathBuf;

use super::options::{VariantFlag, one_of};
use super::terminal::{CommandResult, ExitStatus, say};
use crate::base::disk::write_new_file;
use crate::render::board::{Paper, printable_set};

/// Write a set to print, as a PDF: the board, the pieces to cut out, and the rules
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat board --variant nine-mens-morris --paper letter")]
pub struct BoardArgs {
    #[command(flatten)]
    variant: VariantFlag,
    /// The size of the sheets
    #[arg(long, value_parser = one_of::<Paper>(), default_value = "a4", ignore_case = true)]
    paper: Paper,
    /// The file to write [default: the variant's name and .pdf]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
}

impl BoardArgs {
    pub fn run(self) -> CommandResult {
        let variant = self.variant.variant;
        let usual = || variant.to_string().replace([':', ',', '='], "-") + ".pdf";
        let out = self.out.unwrap_or_else(|| usual().into());
        write_new_file(&out, self.force, &printable_set(&variant, self.paper))?;
        say(format_args!("Wrote {}", out.display()));
        Ok(ExitStatus::Done)
    }
}
