//! The list of commands, and handing over to one.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;

use clap::builder::StyledStr;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::interrupt::Interrupt;
use super::terminal::{ExitStatus, WORDS, say};
use super::{
    analyze, bench, blunders, board, calibrate, compare, convert, exam, export, init, manual,
    r#match, merge, openings, perft, plan, play, positions, probe, rate, report, reproduce, review,
    run, search, show, solve, stats, tune, uci, variants, verify, web,
};
use crate::base::error::Error;

/// Seeded, parallel engine tournaments for Morabaraba, Nine Men's Morris and the other mill games
#[derive(Parser)]
#[command(name = "millstat", version, max_term_width = 100, arg_required_else_help = true)]
#[command(after_help = "Examples:\n  millstat reproduce --quick\n  millstat help match")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Reproduce(reproduce::ReproduceArgs),
    Init(init::InitArgs),
    Run(run::RunArgs),
    Match(r#match::MatchArgs),
    Rate(rate::RateArgs),
    Plan(plan::PlanArgs),
    Openings(openings::OpeningsArgs),
    Report(report::ReportArgs),
    Export(export::ExportArgs),
    Analyze(analyze::AnalyzeArgs),
    Verify(verify::VerifyArgs),
    Convert(convert::ConvertArgs),
    Compare(compare::CompareArgs),
    Merge(merge::MergeArgs),
    Play(play::PlayArgs),
    Web(web::WebArgs),
    Show(show::ShowArgs),
    Board(board::BoardArgs),
    Solve(solve::SolveArgs),
    Probe(probe::ProbeArgs),
    Blunders(blunders::BlundersArgs),
    Review(review::ReviewArgs),
    Exam(exam::ExamArgs),
    Positions(positions::PositionsArgs),
    Variants(variants::VariantsArgs),
    Tune(tune::TuneArgs),
    Uci(uci::UciArgs),
    Perft(perft::PerftArgs),
    Search(search::SearchArgs),
    Stats(stats::StatsArgs),
    Calibrate(calibrate::CalibrateArgs),
    Bench(bench::BenchArgs),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// How `--help` lists the commands: by what a user wants to do.
const GROUPS: [(&str, &[&str]); 8] = [
    ("Measure", &["reproduce", "rate", "match", "run", "merge"]),
    ("Prepare an experiment", &["init", "plan", "openings", "variants"]),
    ("Look at results", &["report", "export", "analyze", "verify", "convert", "stats"]),
    ("Play and watch", &["play", "web", "show", "board"]),
    ("Compare with perfect play", &["solve", "probe", "blunders"]),
    ("Work on an engine", &["exam", "review", "compare", "search", "positions", "tune", "uci"]),
    ("Check millstat itself", &["perft", "calibrate", "bench"]),
    ("Set up your shell", &["completions", "man"]),
];

/// clap has only one heading for subcommands, so the list goes into its template.
fn command_line() -> clap::Command {
    let (command, mut template) = (Cli::command(), StyledStr::new());
    let heading = *command.get_styles().get_header();
    let literal = *command.get_styles().get_literal();
    template.push_str("{about}\n\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        template.push_str(&format!("\n{heading}{title}:{heading:#}\n"));
        for name in names {
            let about = command.find_subcommand(name).and_then(clap::Command::get_about);
            let about = about.expect("a group lists commands, and each has a summary");
            template.push_str(&format!("  {literal}{name:12}{literal:#} {about}\n"));
        }
    }
    template.push_str(&format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}"));
    command.help_template(template)
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    ExitCode::from(run_words(std::env::args_os().collect()))
}

/// Runs a command line that begins with the program's name, and gives the exit status.
pub fn run_words(words: Vec<OsString>) -> u8 {
    let matches = command_line().get_matches_from(WORDS.get_or_init(|| words));
    let command = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command;
    let outcome = Interrupt::listen().and_then(|interrupt| match command {
        Command::Reproduce(args) => args.run(&interrupt),
        Command::Run(args) => args.run(&interrupt),
        Command::Match(args) => args.run(&interrupt),
        Command::Rate(args) => args.run(&interrupt),
        Command::Analyze(args) => args.run(),
        Command::Verify(args) => args.run(),
        Command::Convert(args) => args.run(),
        Command::Compare(args) => args.run(),
        Command::Merge(args) => args.run(&interrupt),
        Command::Play(args) => args.run(&interrupt),
        Command::Web(args) => args.run(&interrupt),
        Command::Show(args) => args.run(),
        Command::Board(args) => args.run(),
        Command::Solve(args) => args.run(),
        Command::Probe(args) => args.run(),
        Command::Blunders(args) => args.run(&interrupt),
        Command::Review(args) => args.run(&interrupt),
        Command::Exam(args) => args.run(&interrupt),
        Command::Positions(args) => args.run(),
        Command::Tune(args) => args.run(&interrupt),
        Command::Uci(args) => args.run(),
        Command::Perft(args) => args.run(),
        Command::Search(args) => args.run(),
        Command::Stats(args) => args.run(),
        Command::Bench(args) => args.run(),
        Command::Init(args) => args.run(),
        Command::Plan(args) => args.run(&interrupt),
        Command::Openings(args) => args.run(),
        Command::Report(args) => args.run(),
        Command::Export(args) => args.run(),
        Command::Variants(args) => args.run(),
        Command::Calibrate(args) => args.run(),
        Command::Completions(args) => args.run(command_line()),
        Command::Man(args) => args.run(command_line()),
    });
    outcome.unwrap_or_else(report_error) as u8
}

fn report_error(error: anyhow::Error) -> ExitStatus {
    if error.downcast_ref().is_some_and(|e: &std::io::Error| e.kind() == ErrorKind::BrokenPipe) {
        // The reader, such as `head`, has all that it wants.
        return ExitStatus::Done;
    }
    say(format_args!("error: {error:#}"));
    match error.downcast_ref() {
        Some(Error::Input(_)) => ExitStatus::BadInput,
        _ => ExitStatus::Failed,
    }
}

#[test]
fn the_help_lists_every_command_once() {
    let command = Cli::command();
    let listed = GROUPS.iter().flat_map(|group| group.1.iter().copied());
    let names = command.get_subcommands().map(clap::Command::get_name);
    itertools::assert_equal(itertools::sorted(listed), itertools::sorted(names));
}
