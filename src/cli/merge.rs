use std::path::PathBuf;

use super::options::{FormatFlag, OutputFlags, ThreadsFlag};
use super::reproduce::print_reproduction;
use super::run::print_findings;
use super::terminal::{Exit, Interrupt, Outcome, say};
use crate::store::GamesFormat;
use crate::study::merge::{Merged, merge};

/// Join shards into the very files that one unbroken run gives
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat merge runs/shard-1 runs/shard-2 --out runs/whole")]
pub struct Args {
    /// The folders of all the shards, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The output folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub fn run(self, interrupt: &Interrupt) -> Outcome {
        let (tournament, format) = (self.threads.tournament(interrupt)?, self.format.format);
        let destination = self.output.destination(self.out.clone(), Some(GamesFormat::Csv));
        let merged = merge(&self.shards, &tournament, destination);
        tournament.progress.finish_and_clear();
        match merged? {
            Merged::Run(findings) if findings.is_complete() => print_findings(&findings, format)?,
            Merged::Reproduction(found) if found.is_complete => print_reproduction(&found, format)?,
            _ => return Ok(Exit::Interrupted),
        };
        say(format_args!("Wrote {}", self.out.display()));
        Ok(Exit::Done)
    }
}
