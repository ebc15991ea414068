use std::path::PathBuf;

use itertools::Itertools;

use super::options::{FormatFlag, PlayFlags};
use super::run::{conclude, forecast, offer_to_resume};
use super::terminal::{CommandResult, Interrupt, print, print_table, say_all};
use crate::experiment::Shard;
use crate::report::warnings;
use crate::reproduce::{Programme, Reproduction, write_verdicts};
use crate::table::{Format, Table};

/// Measure each published claim again, and give a verdict
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat reproduce --quick")]
pub struct ReproduceArgs {
    /// Play fewer games: still at least the published sample size behind each verdict
    #[arg(long)]
    quick: bool,
    /// The output folder [default: results, or results/quick]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    play: PlayFlags,
}

impl ReproduceArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let programme = Programme::new(self.quick, self.play.seed)?;
        let runner = self.play.runner(interrupt)?;
        let folder =
            self.out.unwrap_or_else(|| if self.quick { "results/quick" } else { "results" }.into());
        let destination = self.play.destination(folder, None);
        if self.play.dry_run {
            let experiments = programme.experiments().collect_vec();
            return forecast(&experiments, &runner, Some(&destination), self.format.format);
        }
        let found = programme.run(&runner, &destination);
        runner.progress.finish();
        let found = found.inspect_err(|error| offer_to_resume(error, true))?;
        if runner.shard == Shard::WHOLE {
            print_reproduction(&found, self.format.format)?;
        }
        Ok(conclude(found.is_complete, Some(&destination)))
    }
}

pub fn print_reproduction(found: &Reproduction, format: Format) -> CommandResult {
    // The other experiments lack variety on purpose, to show what that does.
    for part in found.parts.iter().filter(|part| !part.judgements.is_empty()) {
        say_all("warning", warnings(part).iter().map(|text| format!("{}: {text}", part.plan.name)));
    }
    match format {
        Format::Table | Format::Markdown => print(|to| write_verdicts(found, format, to)),
        _ => print_table(Table::of(found.claims()), format),
    }
}
