use std::path::PathBuf;

use itertools::Itertools;

use super::options::{FormatFlag, PlayFlags};
use super::run::{conclude, forecast, offer_to_resume};
use super::terminal::{Interrupt, Outcome, print, print_table, say_all};
use crate::report::Format;
use crate::report::readable::write_verdicts;
use crate::report::warnings::warnings;
use crate::study::reproduce::{Programme, Reproduction};
use crate::tournament::Shard;

/// Measure each published claim again, and give a verdict
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat reproduce --quick")]
pub struct Args {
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

impl Args {
    pub fn run(self, interrupt: &Interrupt) -> Outcome {
        let programme = Programme::new(self.quick, self.play.seed)?;
        let tournament = self.play.tournament(interrupt)?;
        let folder =
            self.out.unwrap_or_else(|| if self.quick { "results/quick" } else { "results" }.into());
        let destination = self.play.destination(folder, None);
        if self.play.dry_run {
            let experiments = programme.experiments().collect_vec();
            return forecast(&experiments, &tournament, Some(&destination), self.format.format);
        }
        let found = programme.run(&tournament, &destination);
        tournament.progress.finish_and_clear();
        let found = found.inspect_err(|error| offer_to_resume(error, true))?;
        if tournament.shard == Shard::WHOLE {
            print_reproduction(&found, self.format.format)?;
        }
        Ok(conclude(found.is_complete, Some(&destination)))
    }
}

pub fn print_reproduction(found: &Reproduction, format: Format) -> Outcome {
    // The other experiments lack variety on purpose, to show what that does.
    for part in found.parts.iter().filter(|part| !part.judgements.is_empty()) {
        say_all("warning", warnings(part).iter().map(|text| format!("{}: {text}", part.plan.name)));
    }
    match format {
        Format::Table | Format::Markdown => {
            print(|to| write_verdicts(&found.exact, &found.parts, &found.universes, format, to))
        }
        _ => print_table(found.claims(), format),
    }
}
