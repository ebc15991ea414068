use std::path::{Path, PathBuf};

use super::options::{FormatFlag, PlayFlags, SamplingFlags};
use super::terminal::{Exit, Interrupt, Outcome, print, print_table, resume_command, say, say_all};
use crate::claims::Findings;
use crate::experiment::Experiment;
use crate::report::readable::write_findings;
use crate::report::warnings::warnings;
use crate::report::{Format, tables};
use crate::store::GamesFormat;
use crate::study::{self, Destination, dry_run};
use crate::tournament::Tournament;

/// Run an experiment file
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  millstat run experiments/diagonals.toml --games 400 --out runs/diagonals"
)]
pub struct Args {
    /// The experiment, in TOML; `millstat init` writes one to start from
    file: PathBuf,
    /// The output folder [default: runs/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Let the file's [quick] table replace its keys
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    play: PlayFlags,
}

impl Args {
    pub fn run(self, interrupt: &Interrupt) -> Outcome {
        let mut fields = Experiment::read_fields(&self.file)?;
        if self.quick {
            fields.make_quick()?;
        }
        self.sampling.apply(&mut fields);
        fields.set_flag("seed", self.play.seed);
        let experiment = Experiment::new(&fields)?;
        let folder =
            self.out.unwrap_or_else(|| Path::new("runs").join(experiment.plan.file_name()));
        play(&experiment, &self.play, Some(folder), self.format.format, interrupt)
    }
}

/// Plays an experiment and prints what it found.
pub fn play(
    experiment: &Experiment,
    flags: &PlayFlags,
    out: Option<PathBuf>,
    format: Format,
    interrupt: &Interrupt,
) -> Outcome {
    say_all("note", &experiment.notes);
    let tournament = flags.tournament(interrupt)?;
    let destination = out.map(|folder| flags.destination(folder, Some(GamesFormat::Csv)));
    if flags.dry_run {
        return forecast(&[experiment], &tournament, destination.as_ref(), format);
    }
    let findings = study::run::run(experiment, &tournament, destination.as_ref());
    tournament.progress.finish_and_clear();
    let findings = findings.inspect_err(|error| offer_to_resume(error, destination.is_some()))?;
    print_findings(&findings, format)?;
    Ok(conclude(findings.is_complete(), destination.as_ref()))
}

pub fn print_findings(findings: &Findings, format: Format) -> Outcome {
    let printed = print(|to| match format {
        Format::Table => write_findings(findings, format, to),
        _ => tables::summary(findings).write(format, to),
    });
    say_all("warning", warnings(findings));
    printed
}

pub fn forecast(
    experiments: &[&Experiment],
    tournament: &Tournament,
    destination: Option<&Destination>,
    format: Format,
) -> Outcome {
    tournament.progress.finish_and_clear();
    let forecast = dry_run::forecast(experiments, tournament, destination);
    if tournament.resources.is_halted() {
        return Ok(Exit::Interrupted);
    }
    print_table(forecast.table(), format)?;
    match format {
        Format::Table => print(|to| writeln!(to, "\n{forecast}")),
        _ => {
            say(forecast);
            Ok(Exit::Done)
        }
    }
}

/// After a full disk or the like, the games so far are in the journal.
pub fn offer_to_resume(error: &crate::Error, has_folder: bool) {
    if has_folder && matches!(error, crate::Error::Io { .. }) {
        say(format_args!(
            "The finished games are kept. Once this is put right, go on with:\n  {}",
            resume_command()
        ));
    }
}

/// Says where the files are, or how to go on.
pub fn conclude(is_complete: bool, destination: Option<&Destination>) -> Exit {
    match (is_complete, destination) {
        (true, None) => {}
        (true, Some(destination)) => say(format_args!("Wrote {}", destination.folder.display())),
        (false, None) => say("Interrupted. Give --out DIR to be able to resume."),
        (false, Some(_)) => say(format_args!("Interrupted. Go on with:\n  {}", resume_command())),
    }
    if is_complete { Exit::Done } else { Exit::Interrupted }
}
