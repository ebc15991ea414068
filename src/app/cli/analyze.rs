use std::path::PathBuf;

use super::options::{ColumnFlags, EncodingFlag, ResultFlags, ThreadsFlag};
use super::playing::print_findings;
use super::terminal::{CommandResult, say, say_all};
use crate::app::play::PERSON;
use crate::run::archive::{AnalysisOptions, analyze};
use crate::run::job::IfOccupied;
use crate::run::tournament::Runner;
use crate::stats::Confidence;

/// Sum up a file of games: ours, or anyone's with the two players and a result
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat analyze runs/diagonals/games.csv --out runs/again\n  millstat analyze club.pgn"
)]
pub struct AnalyzeArgs {
    /// A CSV or PGN file. Games are paired only where a `pair` column says so
    games: PathBuf,
    /// A folder for the tables [default: none is written]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace a different run in that folder
    #[arg(long)]
    force: bool,
    /// The level of the intervals [default: 0.95, or that of the manifest beside the file]
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    confidence: Option<Confidence>,
    /// Whose scores to give, in a file that has no manifest. Where this player is not at the
    /// board, they are those of whoever moves first in the first game
    #[arg(long, value_name = "NAME", default_value = PERSON)]
    player: String,
    /// Count all players as one, for an archive of which only the first move's share is wanted
    #[arg(long, conflicts_with = "player")]
    pool: bool,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    columns: ColumnFlags,
}

impl AnalyzeArgs {
    pub fn run(self) -> CommandResult {
        let (names, player) = (self.columns.names(), self.player.trim());
        let analysis = analyze(
            &self.encoding.of(&self.games),
            &AnalysisOptions {
                names,
                player,
                confidence: self.confidence,
                is_pooled: self.pool,
                threads: self.threads.count(),
            },
        )?;
        say_all("note", &analysis.notes);
        if let Some(out) = &self.out {
            let if_occupied =
                if self.force { IfOccupied::Replace } else { IfOccupied::RefuseWithNoResumeFlag };
            analysis.write(
                &self.games,
                out,
                if_occupied,
                &Runner::new(None, Default::default()),
            )?;
            say(format_args!("Wrote {}", out.display()));
        }
        print_findings(&analysis.findings, &self.results)
    }
}
