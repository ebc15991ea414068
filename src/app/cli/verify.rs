use std::path::PathBuf;

use super::options::{EncodingFlag, FormatFlag};
use super::terminal::{CommandResult, ExitStatus, print, print_table, say, say_all};
use crate::game::Variant;
use crate::render::table::{Format, Table, thousands};
use crate::run::archive::{Verified, verify};

/// Wrong games beyond this many are counted, but not listed.
const MOST_LISTED: u64 = 100;

/// Replay every game of a file, and check its turns, result and ending
///
/// A game that was resigned, agreed or broken off is legal. Only a wrong game makes it exit with 1.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat verify runs/diagonals/games.csv")]
pub struct VerifyArgs {
    /// A PGN file, or a CSV file with a column `moves`
    games: PathBuf,
    /// The rules to check against [default: the file's column `variant`]
    #[arg(long)]
    variant: Option<Variant>,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[command(flatten)]
    format: FormatFlag,
}

impl VerifyArgs {
    pub fn run(self) -> CommandResult {
        let (mut listed, mut notes) = (0, Vec::new());
        let verified =
            verify(&self.encoding.of(&self.games), self.variant, &mut notes, |line, fault| {
                listed += 1;
                if listed <= MOST_LISTED {
                    say(format_args!("{}:{line}: {fault}", self.games.display()));
                }
            })?;
        say_all("note", notes);
        let (Verified { games, wrong, right, ended_early, unchecked }, format) =
            (verified, self.format.format);
        let [all, right, early] = [games, right, ended_early].map(thousands);
        let is = |count| if count == 1 { "is" } else { "are" };
        let sentence = match (wrong, ended_early) {
            _ if games == 1 => {
                let verdicts = [
                    (unchecked, "not checked, as its rules are not known"),
                    (wrong, "wrong"),
                    (ended_early, "legal, but ended early"),
                ];
                format!(
                    "The one game is {}.",
                    verdicts.iter().find(|it| it.0 > 0).map_or("right", |it| it.1)
                )
            }
            _ if unchecked > 0 => format!(
                "Of {all} games, {right} {} right, {early} legal but ended early, {} wrong, and {} not checked, as their rules are not known.",
                is(verified.right),
                thousands(wrong),
                thousands(unchecked)
            ),
            (0, 0) => format!("All {all} games are right."),
            (0, _) => format!(
                "All {all} games are legal: {right} {} played out, and {early} ended early.",
                is(verified.right)
            ),
            (_, 0) => format!("{} of {all} games {} wrong.", thousands(wrong), is(wrong)),
            _ => format!(
                "{} of {all} games {} wrong, and {early} more {} legal but ended early.",
                thousands(wrong),
                is(wrong),
                is(ended_early)
            ),
        };
        let printed = match format {
            Format::Table => print(|to| writeln!(to, "{sentence}")),
            _ => print_table(Table::of([verified]), format),
        };
        if wrong > 0 { Ok(ExitStatus::Failed) } else { printed }
    }
}
