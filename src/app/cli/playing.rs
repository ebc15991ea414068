//! What the commands that play games share: their flags, and playing and printing an experiment.

use std::path::PathBuf;

use indicatif::{HumanBytes, HumanDuration};
use itertools::{Itertools, repeat_n};

use super::going_on::{interrupted, offer_to_resume};
use super::interrupt::Interrupt;
use super::options::{ResultFlags, ThreadsFlag, one_of, seed};
use super::terminal::{CommandResult, ExitStatus, print, print_table, say, say_all, say_caveats};
use crate::base::input::Named;
use crate::experiment::definition::{Experiment, Fields, Shard};
use crate::experiment::metrics::Metric;
use crate::experiment::results::tables::{StandingRow, SummaryRow};
use crate::experiment::results::{CaveatKind, CellResult, Findings};
use crate::render::table::{Format, Table, Value, counted, thousands};
use crate::run::job::IfOccupied;
use crate::run::lifecycle::{Destination, Forecast, experiment_for, run};
use crate::run::store::GamesFormat;
use crate::run::tournament::Runner;
use crate::study::export::refresh_report;
use crate::study::report::{RunView, digest, write_findings};

pub const NEEDS_A_FOLDER: &str =
    "--resume, --shard, --games-format, --turns and --log need a folder: add --out DIR";

/// What is written, and what happens to a run that is there already.
#[derive(clap::Args)]
pub struct OutputFlags {
    /// Start again: drop an unfinished run there now, and replace a finished one at the end
    #[arg(long)]
    force: bool,
    /// Write summaries only, with no file of games
    #[arg(long)]
    no_games: bool,
    /// The format of the file of games
    #[arg(long, value_parser = one_of::<GamesFormat>(), value_name = "FORMAT", conflicts_with = "no_games")]
    games_format: Option<GamesFormat>,
}

impl OutputFlags {
    /// `usual_games` is the format of the games where no flag speaks of them.
    pub fn destination(
        &self,
        folder: PathBuf,
        usual_games: Option<GamesFormat>,
        unless_forced: IfOccupied,
    ) -> Destination {
        let if_occupied = if self.force { IfOccupied::Replace } else { unless_forced };
        let games = self.games_format.or(usual_games).filter(|_| !self.no_games);
        Destination { folder, if_occupied, games }
    }
}

/// The flags of every command that plays games.
#[derive(clap::Args)]
#[command(next_help_heading = "Playing")]
pub struct PlayFlags {
    /// The seed that every game follows from [default: 1, or the experiment's]
    #[arg(long, value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Play only every Nth pair of each cell, starting from the Ith, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Go on from the run in the output folder, also with more games or cells
    #[arg(long, conflicts_with = "force")]
    pub resume: bool,
    /// List the cells and estimate time and disk from a short sample, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    output: OutputFlags,
}

impl PlayFlags {
    pub fn runner(&self, interrupt: &Interrupt) -> anyhow::Result<Runner> {
        Ok(Runner {
            shard: self.shard.unwrap_or(Shard::WHOLE),
            ..self.threads.runner("games", interrupt)?
        })
    }

    pub fn destination(&self, folder: PathBuf, usual_games: Option<GamesFormat>) -> Destination {
        let unless_forced = if self.resume { IfOccupied::Resume } else { IfOccupied::Refuse };
        self.output.destination(folder, usual_games, unless_forced)
    }

    /// Whether a flag was given that means nothing without an output folder.
    pub fn needs_folder(&self) -> bool {
        self.resume || self.shard.is_some() || self.output.games_format.is_some()
    }
}

#[derive(clap::Args)]
pub struct GateFlag {
    /// Exit with 3 unless every sequential test passed, every claim is consistent and nobody forfeited
    #[arg(long, conflicts_with_all = ["shard", "dry_run"])]
    pub gate: bool,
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
    let findings = offer_to_resume(findings, destination.as_ref().map(|it| it.if_occupied))?;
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
    let printed = print(|to| match format {
        Format::Table => write_findings(findings, to),
        _ if plan.rating.is_some() => standings_table(findings, flags).write(format, to),
        _ => summary_table(findings, flags).write(format, to),
    });
    // The table of one cell ends in the state of any test.
    let shows_test = format == Format::Table && plan.cells.len() == 1;
    say_caveats(findings.caveats.only(|it| !shows_test || it.kind != CaveatKind::Test).lines(plan));
    printed
}

/// For programs to read, each row also has the caveats of its engine.
fn standings_table(findings: &Findings, flags: &ResultFlags) -> Table<'static> {
    let table = match flags.rounded {
        true => digest::standings(&RunView::of(findings, 0).standings, false),
        false => Table::of(StandingRow::all(findings)),
    };
    let caveats = findings
        .standings
        .iter()
        .map(|it| findings.caveats.of_entrant(&findings.plan, &it.entrant));
    table.with_json_column(flags.format(), "caveats", caveats.map(|it| it.to_json()).collect_vec())
}

/// For programs to read, each row also has its cell's test and caveats.
fn summary_table<'a>(findings: &'a Findings, flags: &'a ResultFlags) -> Table<'a> {
    let (plan, format) = (&findings.plan, flags.format());
    let row_count = |result: &CellResult| match flags.rounded {
        true => 1,
        false => Metric::all().filter(|&metric| result.tally.shows(metric)).count(),
    };
    let by_cell = |values: Vec<Value>| {
        let cells = values.into_iter().zip(&findings.results);
        cells.flat_map(move |(value, result)| repeat_n(value, row_count(result)))
    };
    let mut table = if flags.rounded {
        let rows = RunView::of(findings, usize::MAX).summary;
        digest::summary(&rows, &digest::usual_metrics(plan, &rows)).table
    } else {
        SummaryRow::table(findings)
    };
    let tests = findings.test_outcomes().iter().map(|test| test.name().into()).collect_vec();
    if !tests.is_empty() && matches!(format, Format::Csv | Format::Json) {
        let stopped = findings.results.iter().map(|result| result.stopped.name().into()).collect();
        table = table.with_column("stopped", by_cell(stopped)).with_column("test", by_cell(tests));
    }
    let caveats = plan.cells.iter().map(|cell| findings.caveats.of(&[&cell.cell]).to_json());
    table.with_json_column(format, "caveats", by_cell(caveats.collect()))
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

/// Says where the files are, or how to go on.
pub fn conclude(is_complete: bool, destination: Option<&Destination>) -> ExitStatus {
    if !is_complete {
        return interrupted(destination.map(|destination| destination.if_occupied));
    }
    destination.inspect(|destination| say(format_args!("Wrote {}", destination.folder.display())));
    ExitStatus::Done
}
