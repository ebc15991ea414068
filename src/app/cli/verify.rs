use std::path::PathBuf;

use super::options::{EncodingFlag, FormatFlag, ThreadsFlag};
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
    threads: ThreadsFlag,
    #[command(flatten)]
    format: FormatFlag,
}

impl VerifyArgs {
    pub fn run(self) -> CommandResult {
        let (mut listed, mut notes) = (0, Vec::new());
        let file = self.encoding.of(&self.games);
        let verified =
            verify(&file, self.variant, self.threads.count(), &mut notes, |line, fault| {
                listed += 1;
                if listed <= MOST_LISTED {
                    say(format_args!("{}:{line}: {fault}", self.games.display()));
                }
            })?;
        say_all("note", notes);
        let printed = match self.format.format {
            Format::Table => print(|to| writeln!(to, "{}", in_words(verified))),
            format => print_table(Table::of([verified]), format),
        };
        if verified.wrong > 0 { Ok(ExitStatus::Failed) } else { printed }
    }
}

fn in_words(Verified { games, wrong, right, ended_early, unchecked }: Verified) -> String {
    let is = |count| if count == 1 { "is" } else { "are" };
    let [right_is, wrong_is, early_is] = [right, wrong, ended_early].map(is);
    let [all, right, bad, early] = [games, right, wrong, ended_early].map(thousands);
    match (games, wrong, ended_early, unchecked) {
        (1, 0, 0, 0) => "The one game is right.".into(),
        (1, 0, _, 0) => "The one game is legal, but ended early.".into(),
        (1, _, _, 0) => "The one game is wrong.".into(),
        (1, ..) => "The one game is not checked, as its rules are not known.".into(),
        (_, 0, 0, 0) => format!("All {all} games are right."),
        (_, 0, _, 0) => format!(
            "All {all} games are legal: {right} {right_is} played out, and {early} ended early."
        ),
        (_, _, 0, 0) => format!("{bad} of {all} games {wrong_is} wrong."),
        (_, _, _, 0) => format!(
            "{bad} of {all} games {wrong_is} wrong, and {early} more {early_is} legal but ended early."
        ),
        _ => format!(
            "Of {all} games, {right} {right_is} right, {early} legal but ended early, {bad} wrong, and {} not checked, as their rules are not known.",
            thousands(unchecked)
        ),
    }
}
