use std::path::{Path, PathBuf};

use indicatif::{HumanBytes, HumanDuration};
use itertools::repeat_n;

use super::interrupt::Interrupt;
use super::match_flags::RefereeFlags;
use super::options::{GateFlag, PlayFlags, ResultFlags, SamplingFlags};
use super::terminal::{
    CommandResult, ExitStatus, print, print_table, resume_command, say, say_all, say_caveats,
};
use crate::base::input::Named;
use crate::experiment::definition::{Experiment, Fields, file_name_for};
use crate::experiment::metrics::Metric;
use crate::experiment::results::Findings;
use crate::experiment::results::tables::SummaryRow;
use crate::experiment::results::{CaveatKind, CellResult};
use crate::render::table::{Format, Value, counted, thousands};
use crate::run::lifecycle::{Destination, Forecast, IfOccupied, experiment_for, fields_in, run};
use crate::run::store::{GamesFormat, MANIFEST};
use crate::run::tournament::Runner;
use crate::study::export::refresh_report;
use crate::study::report::{RunView, digest, write_findings};

/// Run an experiment file, or repeat the run in a result folder
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat init && millstat run experiment.toml --games 400 --out runs/first\n  \
 millstat run runs/first --out runs/again"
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
    gate: GateFlag,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    referee: RefereeFlags,
    #[command(flatten)]
    play: PlayFlags,
}

impl RunArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let mut fields = if self.file.is_dir() {
            fields_in(&self.file, &interrupt.resources()?)?
        } else {
            Experiment::read_fields(&self.file)?
        };
        if self.quick {
            fields.make_quick()?;
        }
        self.sampling.apply(&mut fields);
        self.referee.apply(&mut fields);
        fields.set_flag("seed", self.play.seed);
        let name = fields.required("name", |name| Ok(file_name_for(name)))?;
        let folder = self.out.unwrap_or_else(|| Path::new("runs").join(name));
        play(fields, &self.play, Some(folder), &self.results, self.gate, interrupt)
    }
}

/// Plays an experiment and prints what it found.
pub fn play(
    fields: Fields,
    flags: &PlayFlags,
    out: Option<PathBuf>,
    results: &ResultFlags,
    GateFlag { gate }: GateFlag,
    interrupt: &Interrupt,
) -> CommandResult {
    let destination = out.map(|folder| flags.destination(folder, Some(GamesFormat::Csv)));
    let experiment = &experiment_for(fields, &[], destination.as_ref())?;
    say_all("note", &experiment.notes);
    let runner = flags.runner(interrupt)?;
    if flags.dry_run {
        return forecast(&[experiment], &runner, destination.as_ref(), results.format());
    }
    let findings = run(experiment, &runner, destination.as_ref());
    runner.progress.finish();
    let findings = findings.inspect_err(|error| offer_to_resume(error, destination.is_some()))?;
    // A reader that has closed the pipe must not open the gate.
    let printed = print_findings(&findings, results);
    if let Some(destination) = destination.as_ref().filter(|_| findings.is_complete()) {
        say_all("warning", refresh_report(&destination.folder));
    }
    match conclude(findings.is_complete(), destination.as_ref()) {
        ExitStatus::Done if gate && !passes_gate(&findings) => Ok(ExitStatus::GateClosed),
        ExitStatus::Done => printed,
        status => Ok(status),
    }
}

fn passes_gate(findings: &Findings) -> bool {
    const MOST_SHOWN: usize = 10;
    let objections = findings.objections();
    if findings.test_outcomes().is_empty() && findings.judgements.is_empty() {
        say_all(
            "warning",
            ["with no --sprt and no claim, --gate checks only that nobody forfeited"],
        );
    }
    say_all("gate", objections.iter().take(MOST_SHOWN));
    let more = objections.len().saturating_sub(MOST_SHOWN);
    say_all("gate", (more > 0).then(|| format!("and {} more", thousands(more as u64))));
    say(if objections.is_empty() { "gate: passed" } else { "gate: not passed" });
    objections.is_empty()
}

pub fn print_findings(findings: &Findings, flags: &ResultFlags) -> CommandResult {
    let (plan, format) = (&findings.plan, flags.format());
    let rows = |result: &CellResult| match flags.rounded {
        true => 1,
        false => Metric::all().filter(|&it| result.tally.shows(it)).count(),
    };
    let by_cell = |values: Vec<Value>| {
        values.into_iter().zip(&findings.results).flat_map(|(it, cell)| repeat_n(it, rows(cell)))
    };
    let printed = print(|to| {
        let mut table = match format {
            Format::Table => return write_findings(findings, to),
            _ if flags.rounded => {
                let rows = RunView::of(findings, usize::MAX).summary;
                digest::summary(&rows, &digest::usual_metrics(plan, &rows)).table
            }
            _ => SummaryRow::table(findings),
        };
        let tests: Vec<_> = findings.test_outcomes().iter().map(|it| it.name().into()).collect();
        if !tests.is_empty() && matches!(format, Format::Csv | Format::Json) {
            let stopped = findings.results.iter().map(|it| it.stopped.name().into()).collect();
            table =
                table.with_column("stopped", by_cell(stopped)).with_column("test", by_cell(tests));
        }
        let caveats = plan.cells.iter().map(|it| findings.caveats.of(&[&it.cell]).to_json());
        table.with_json_column(format, "caveats", by_cell(caveats.collect())).write(format, to)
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
