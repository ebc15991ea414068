//! The command line: one file for each command. This is not part of the library's API.

mod analyze;
mod bench;
mod blunders;
mod board;
mod calibrate;
mod duel;
mod export;
mod init;
mod manual;
mod merge;
mod openings;
mod options;
mod perft;
mod plan;
mod play;
mod probe;
mod report;
mod reproduce;
mod run;
mod search;
mod show;
mod solve;
mod stats;
mod terminal;
mod tune;
mod uci;
mod variants;
mod verify;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::terminal::{Exit, Interrupt};
use crate::error::Error;

/// Seeded, parallel engine tournaments for Morabaraba, Nine Men's Morris and the other mill games
#[derive(Parser)]
#[command(name = "millstat", version, max_term_width = 100, arg_required_else_help = true)]
#[command(after_help = "Example:\n  millstat reproduce --quick")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Reproduce(reproduce::Args),
    Init(init::Args),
    Run(run::Args),
    Match(duel::Args),
    Plan(plan::Args),
    Openings(openings::Args),
    Report(report::Args),
    Export(export::Args),
    Analyze(analyze::Args),
    Verify(verify::Args),
    Merge(merge::Args),
    Play(play::Args),
    Show(show::Args),
    Board(board::Args),
    Solve(solve::Args),
    Probe(probe::Args),
    Blunders(blunders::Args),
    Variants(variants::Args),
    Tune(tune::Args),
    Uci(uci::Args),
    Perft(perft::Args),
    Search(search::Args),
    Stats(stats::Args),
    Calibrate(calibrate::Args),
    Bench(bench::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let outcome = Interrupt::listen().and_then(|interrupt| match command {
        Command::Reproduce(args) => args.run(&interrupt),
        Command::Run(args) => args.run(&interrupt),
        Command::Match(args) => args.run(&interrupt),
        Command::Analyze(args) => args.run(),
        Command::Verify(args) => args.run(),
        Command::Merge(args) => args.run(&interrupt),
        Command::Play(args) => args.run(),
        Command::Show(args) => args.run(),
        Command::Board(args) => args.run(),
        Command::Solve(args) => args.run(),
        Command::Probe(args) => args.run(),
        Command::Blunders(args) => args.run(),
        Command::Tune(args) => args.run(),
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
        Command::Completions(args) => args.run(Cli::command()),
        Command::Man(args) => args.run(Cli::command()),
    });
    ExitCode::from(outcome.unwrap_or_else(report_error) as u8)
}

fn report_error(error: anyhow::Error) -> Exit {
    if error.downcast_ref().is_some_and(|e: &std::io::Error| e.kind() == ErrorKind::BrokenPipe) {
        // The reader, such as `head`, has all that it wants.
        return Exit::Done;
    }
    terminal::say(format_args!("error: {error:#}"));
    match error.downcast_ref() {
        Some(Error::Input(_)) => Exit::BadInput,
        _ => Exit::Failed,
    }
}
