use std::path::PathBuf;

use super::options::FormatFlag;
use super::terminal::{CommandResult, ExitStatus, print, print_table, say};
use crate::archive::{Verified, verify};
use crate::game::Variant;
use crate::table::{Format, Table, thousands};

/// Wrong games beyond this many are counted, but not listed.
const MOST_LISTED: u64 = 100;

/// Replay every game of a file, and check its turns, result and ending
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat verify runs/diagonals/games.csv")]
pub struct VerifyArgs {
    /// A CSV file with a column `moves`
    games: PathBuf,
    /// The rules to check against [default: the file's column `variant`]
    #[arg(long)]
    variant: Option<Variant>,
    #[command(flatten)]
    format: FormatFlag,
}

impl VerifyArgs {
    pub fn run(self) -> CommandResult {
        let mut listed = 0;
        let Verified { games, wrong } = verify(&self.games, self.variant, |line, fault| {
            listed += 1;
            if listed <= MOST_LISTED {
                say(format_args!("{}:{line}: {fault}", self.games.display()));
            }
        })?;
        let printed = match (self.format.format, wrong) {
            (Format::Table, 0) => {
                print(|to| writeln!(to, "All {} games are right.", thousands(games)))
            }
            (Format::Table, _) => print(|to| {
                writeln!(to, "{} of {} games are wrong.", thousands(wrong), thousands(games))
            }),
            (format, _) => print_table(Table::of([Verified { games, wrong }]), format),
        };
        if wrong > 0 { Ok(ExitStatus::Failed) } else { printed }
    }
}
