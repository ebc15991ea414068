use std::path::PathBuf;

use super::interrupt::Interrupt;
use super::options::{ResultFlags, ThreadsFlag};
use super::playing::OutputFlags;
use super::playing::print_findings;
use super::reproduce::print_reproduction;
use super::terminal::{CommandResult, ExitStatus, say, say_all};
use crate::run::job::IfOccupied;
use crate::run::lifecycle::Shards;
use crate::run::store::{GamesFormat, Job};
use crate::study::export::refresh_report;
use crate::study::reproduce::ReproduceJob;

/// Join shards into the very files that one unbroken run gives
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat merge runs/shard-1 runs/shard-2 --out runs/whole")]
pub struct MergeArgs {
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
    results: ResultFlags,
}

impl MergeArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let (runner, format) = (self.threads.runner("games", interrupt)?, &self.results);
        let unless_forced = IfOccupied::RefuseWithNoResumeFlag;
        let destination =
            self.output.destination(self.out.clone(), Some(GamesFormat::Csv), unless_forced);
        let shards = Shards::read(&self.shards, destination)?;
        if let Job::Reproduce(reproduction) = &shards.manifest.job {
            let found = ReproduceJob::merge(reproduction, &shards, &runner)?;
            runner.progress.finish();
            return match found.is_complete {
                true => print_reproduction(&found, format, &self.out),
                false => Ok(ExitStatus::Interrupted),
            };
        }
        let found = shards.merge(&runner)?;
        runner.progress.finish();
        if !found.is_complete() {
            return Ok(ExitStatus::Interrupted);
        }
        print_findings(&found, format)?;
        say_all("warning", refresh_report(&self.out));
        say(format_args!("Wrote {}", self.out.display()));
        Ok(ExitStatus::Done)
    }
}
