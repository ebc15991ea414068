use std::path::PathBuf;

use super::options::VariantFlag;
use super::terminal::{Exit, Outcome, say};
use crate::report::drawing::{Paper, printable_set};
use crate::store::write_new_file;

/// Write a set to print, as a PDF: the board, the pieces to cut out, and the rules
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat board --variant nine-mens-morris --paper letter")]
pub struct Args {
    #[command(flatten)]
    variant: VariantFlag,
    /// The size of the sheets
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    paper: Paper,
    /// The file to write [default: the variant's name and .pdf]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self) -> Outcome {
        let variant = self.variant.variant;
        let usual = || variant.to_string().replace([':', ',', '='], "-") + ".pdf";
        let out = self.out.unwrap_or_else(|| usual().into());
        write_new_file(&out, self.force, &printable_set(&variant, self.paper))?;
        say(format_args!("Wrote {}", out.display()));
        Ok(Exit::Done)
    }
}
