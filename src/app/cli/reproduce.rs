use std::path::{Path, PathBuf};

use itertools::{Itertools, chain};

use super::going_on::offer_to_resume;
use super::interrupt::Interrupt;
use super::options::ResultFlags;
use super::playing::{PlayFlags, conclude, forecast};
use super::terminal::{CommandResult, ExitStatus, print, print_table, say, say_all};
use crate::base::input::whole;
use crate::experiment::definition::{MOST_GAMES, Shard};
use crate::experiment::results::tables::ClaimRow;
use crate::render::table::{FileRow, Format, Table};
use crate::study::report::{PAGE, digest};
use crate::study::reproduce::{ReproduceJob, Reproduction, Sizing, catalogue, write_verdicts};

/// Measure each published claim again, and give a verdict
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat reproduce --quick\n  millstat reproduce first-move parity --games 200"
)]
pub struct ReproduceArgs {
    /// Only these claims or experiments [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// List those names, and play nothing
    #[arg(long, conflicts_with = "names")]
    list: bool,
    /// Play fewer games: still at least the published sample size behind each verdict
    #[arg(long)]
    quick: bool,
    /// Games in each cell, in place of each experiment's own number
    #[arg(long, value_name = "N", value_parser = |text: &str| whole(text, 1..=MOST_GAMES), allow_negative_numbers = true)]
    games: Option<u64>,
    /// The output folder [default: runs/reproduce, with -quick and each -NAME after it]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    play: PlayFlags,
}

impl ReproduceArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let format = self.results.format();
        if self.list {
            return print_table(Table::of(catalogue()?), format);
        }
        let sizing = Sizing { quick: self.quick, seed: self.play.seed, games: self.games };
        let job = ReproduceJob::new(sizing, &self.names)?;
        if let Some(odd) = self.games.filter(|games| games % 2 == 1) {
            say_all(
                "note",
                [format!("games come in pairs, so {odd} is rounded up to {}", odd + 1)],
            );
        }
        let runner = self.play.runner(interrupt)?;
        let out = self.out.unwrap_or_else(|| usual_folder(&self.names, self.quick));
        let destination = self.play.destination(out, None);
        if self.play.dry_run {
            return forecast(&job.experiments().collect_vec(), &runner, Some(&destination), format);
        }
        let found = job.run(&runner, &destination);
        runner.progress.finish();
        let found = offer_to_resume(found, Some(destination.if_occupied))?;
        if runner.shard != Shard::WHOLE {
            return Ok(conclude(found.is_complete, Some(&destination)));
        }
        print_reproduction(&found, &self.results, &destination.folder)?;
        Ok(if found.is_complete { ExitStatus::Done } else { conclude(false, Some(&destination)) })
    }
}

/// Each choice of names has a folder of its own, so that one is not in the way of another.
fn usual_folder(names: &[String], quick: bool) -> PathBuf {
    let names = names.iter().map(|name| name.to_lowercase());
    let words = chain!(["reproduce".into()], quick.then(|| "quick".into()), names).join("-");
    Path::new("runs").join(words)
}

/// A whole one ends by saying where its files are.
pub fn print_reproduction(
    found: &Reproduction,
    flags: &ResultFlags,
    folder: &Path,
) -> CommandResult {
    // The experiments are given, so their caveats are nothing to act on. The report has them all.
    for part in found.parts.iter().filter(|part| found.is_selection && !part.judgements.is_empty())
    {
        let lines = part.caveats.lines(&part.plan).into_iter();
        say_all("note", lines.map(|(_, text)| format!("{}: {text}", part.plan.name)));
    }
    match (flags.format(), flags.rounded) {
        (format @ (Format::Table | Format::Markdown), _) | (format @ Format::Latex, true) => {
            print(|to| write_verdicts(found, format, to))?
        }
        (format, rounded) => {
            say_all("note", found.full_run.as_ref().map(|it| it.note(&found.claims, &[])));
            print_table(
                if rounded {
                    digest::claims(&found.claims)
                } else {
                    Table::of(found.claims.clone())
                },
                format,
            )?
        }
    };
    let [page, claims] = [PAGE, ClaimRow::FILE].map(|name| folder.join(name).display().to_string());
    match flags.format() {
        _ if !found.is_complete => {}
        Format::Table => {
            _ = print(|to| {
                writeln!(
                    to,
                    "The report, with every reason:  {page}\nThe verdicts as data:           {claims}"
                )
            })?
        }
        _ => say(format_args!("Wrote {}", folder.display())),
    }
    Ok(ExitStatus::Done)
}
