use std::path::{Path, PathBuf};

use indicatif::{HumanBytes, HumanDuration};

use super::interrupt::Interrupt;
use super::options::{PlayFlags, ResultFlags, SamplingFlags};
use super::terminal::{
    CommandResult, ExitStatus, print, print_table, resume_command, say, say_all, say_caveats,
};
use crate::base::input::Named;
use crate::experiment::definition::CellInfo;
use crate::experiment::definition::Experiment;
use crate::experiment::metrics::Metric;
use crate::experiment::results::Findings;
use crate::experiment::results::tables::SummaryRow;
use crate::experiment::results::{CaveatKind, CellResult};
use crate::render::table::{Format, counted, thousands};
use crate::run::lifecycle::{Destination, Forecast, IfOccupied, fields_in, run};
use crate::run::store::{GamesFormat, MANIFEST};
use crate::run::tournament::Runner;
use crate::study::export::refresh_report;
use crate::study::report::{RunView, digest, write_findings};

/// Run an experiment file, or repeat the run in a result folder
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat run experiments/diagonals.toml --games 400 --out runs/diagonals\n  \
 millstat run runs/diagonals --out runs/again"
)]
pub struct RunArgs {
    /// The experiment, in TOML; `millstat init` writes one to start from. Or a result folder, which
    /// holds its experiment
    #[arg(value_name = "FILE|DIR")]
    file: PathBuf,
    /// The output folder [default: runs/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Let the file's [quick] table replace its keys
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    play: PlayFlags,
}

impl RunArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let mut fields = if self.file.is_dir() {
            fields_in(&self.file)?
        } else {
            Experiment::read_fields(&self.file)?
        };
        if self.quick {
            fields.make_quick()?;
        }
        self.sampling.apply(&mut fields);
        fields.set_flag("seed", self.play.seed);
        let experiment = Experiment::new(&fields)?;
        let folder =
            self.out.unwrap_or_else(|| Path::new("runs").join(experiment.plan.file_name()));
        play(&experiment, &self.play, Some(folder), &self.results, interrupt)
    }
}

/// Plays an experiment and prints what it found.
pub fn play(
    experiment: &Experiment,
    flags: &PlayFlags,
    out: Option<PathBuf>,
    results: &ResultFlags,
    interrupt: &Interrupt,
) -> CommandResult {
    say_all("note", &experiment.notes);
    let runner = flags.runner(interrupt)?;
    let destination = out.map(|folder| flags.destination(folder, Some(GamesFormat::Csv)));
    if flags.dry_run {
        return forecast(&[experiment], &runner, destination.as_ref(), results.format());
    }
    let findings = run(experiment, &runner, destination.as_ref());
    runner.progress.finish();
    let findings = findings.inspect_err(|error| offer_to_resume(error, destination.is_some()))?;
    print_findings(&findings, results)?;
    if let Some(destination) = destination.as_ref().filter(|_| findings.is_complete()) {
        say_all("warning", refresh_report(&destination.folder));
    }
    Ok(conclude(findings.is_complete(), destination.as_ref()))
}

pub fn print_findings(findings: &Findings, flags: &ResultFlags) -> CommandResult {
    let (plan, format) = (&findings.plan, flags.format());
    let of_cell = |cell: &str| findings.caveats.of(&[cell]).to_json();
    let printed = print(|to| match format {
        Format::Table => write_findings(findings, to),
        _ if flags.rounded => {
            let rows = RunView::of(findings, usize::MAX).summary;
            let digest = digest::summary(&rows, &digest::usual_metrics(plan, &rows));
            let caveats = plan.cells.iter().map(|cell| of_cell(&cell.cell));
            digest.table.with_json_column(format, "caveats", caveats).write(format, to)
        }
        _ => {
            let rows = |(cell, result): (&CellInfo, &CellResult)| {
                itertools::repeat_n(
                    of_cell(&cell.cell),
                    Metric::all().filter(|&it| result.tally.shows(it)).count(),
                )
            };
            SummaryRow::table(findings)
                .with_json_column(format, "caveats", findings.cells().flat_map(rows))
                .write(format, to)
        }
    });
    // The table of one cell ends in the state of its test.
    let has_test = format == Format::Table && plan.cells.len() == 1;
    say_caveats(findings.caveats.only(|it| !has_test || it.kind != CaveatKind::Test).lines(plan));
    printed
}

pub fn forecast(
    experiments: &[&Experiment],
    runner: &Runner,
    destination: Option<&Destination>,
    format: Format,
) -> CommandResult {
    runner.progress.finish();
    experiments.iter().try_for_each(|experiment| runner.try_out(experiment))?;
    let forecast = Forecast::new(experiments, runner, destination);
    if runner.resources.is_halted() {
        return Ok(ExitStatus::Interrupted);
    }
    print_table(forecast.table(), format)?;
    let total = forecast.total();
    let [least, most] = total.time.map(|time| HumanDuration(time).to_string());
    let time = match total.slow_cells {
        0 if forecast.stops_early => format!("at most about {most}"),
        0 if least == most => format!("about {most}"),
        0 => format!("about {least} to {most}"),
        _ if forecast.stops_early => format!("up to more than {least}"),
        _ => format!("more than {least}"),
    };
    let slow = match total.slow_cells {
        0 => String::new(),
        1 => ", of which 1 was too slow to finish a game".into(),
        count => format!(", of which {} were too slow to finish a game", thousands(count)),
    };
    let forecast = format!(
        "{}, {}: {time} on {}, and {}about {} of disk (from a short sample of {}{slow}).",
        counted(total.cells, "cell"),
        counted(total.games, "game"),
        counted(forecast.threads, "thread"),
        if forecast.stops_early { "at most " } else { "" },
        HumanBytes(total.bytes),
        counted(total.sampled_cells, "cell"),
    );
    match format {
        Format::Table => print(|to| writeln!(to, "\n{forecast}")),
        _ => {
            say(forecast);
            Ok(ExitStatus::Done)
        }
    }
}

/// After a full disk, an edited program or the like, the games so far are in the journal.
pub fn offer_to_resume(error: &crate::Error, has_folder: bool) {
    if has_folder && !matches!(error, crate::Error::Input(_)) {
        say(format_args!(
            "The finished games are kept. Once this is put right, go on with:\n  {}",
            resume_command()
        ));
    }
}

/// Says where the files are, or how to go on.
pub fn conclude(is_complete: bool, destination: Option<&Destination>) -> ExitStatus {
    match (is_complete, destination) {
        (true, None) => {}
        (true, Some(destination)) => say(format_args!("Wrote {}", destination.folder.display())),
        (false, None) => say("Interrupted. Give --out DIR to be able to resume."),
        (false, Some(destination)) => {
            if destination.if_occupied == IfOccupied::Replace
                && destination.folder.join(MANIFEST).exists()
            {
                say(
                    "The finished run in that folder is untouched. To go back to it, give its own command with --resume.",
                );
            }
            say(format_args!("Interrupted. Go on with:\n  {}", resume_command()));
        }
    }
    if is_complete { ExitStatus::Done } else { ExitStatus::Interrupted }
}
