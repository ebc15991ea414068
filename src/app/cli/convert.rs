use std::path::PathBuf;

use super::options::{ColumnFlags, EncodingFlag, ThreadsFlag};
use super::terminal::{CommandResult, ExitStatus, say, say_all};
use crate::game::Variant;
use crate::render::table::counted;
use crate::run::archive::Conversion;

/// Convert a file of games between CSV and PGN
///
/// Tags become columns and columns become tags. Comments and variations are kept in the column
/// `annotated_moves`.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat convert runs/match/games.csv match.pgn\n  millstat convert club.pgn club.csv"
)]
pub struct ConvertArgs {
    /// A CSV or PGN file
    #[arg(value_name = "IN")]
    from: PathBuf,
    /// The file to write, which ends in .csv or .pgn, or in either with .gz
    #[arg(value_name = "OUT")]
    to: PathBuf,
    /// The game, with any rule options [default: the file's own]
    #[arg(long)]
    variant: Option<Variant>,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    columns: ColumnFlags,
}

impl ConvertArgs {
    pub fn run(self) -> CommandResult {
        let from = self.encoding.of(&self.from);
        let (names, threads) = (&self.columns.names(), self.threads.count());
        let conversion = Conversion { from: &from, names, variant: self.variant, threads };
        let converted = conversion.write(&self.to, self.force)?;
        say_all("note", converted.notes);
        say(format_args!("Wrote {} to {}", counted(converted.games, "game"), self.to.display()));
        Ok(ExitStatus::Done)
    }
}
