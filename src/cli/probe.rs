use std::path::PathBuf;

use super::options::{FormatFlag, PositionFlag};
use super::terminal::{CommandResult, print, print_table};
use crate::error::bad_input;
use crate::game::{Turn, Variant};
use crate::input::Named;
use crate::solve::{Tables, TrueValue};
use crate::table::{Format, Table};

/// Look up the true value of a position, and of each of its turns
///
/// Values are for the side to move. A distance counts both sides' turns to the end of the game,
/// with the winner hurrying and the loser delaying.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  millstat probe --tables tables/six --position b2,d2/f6/4,5/second"
)]
pub struct ProbeArgs {
    /// A folder that `solve` wrote
    #[arg(long, value_name = "DIR")]
    tables: PathBuf,
    /// The game, with any rule options [default: that of the tables]
    #[arg(long)]
    variant: Option<Variant>,
    #[command(flatten)]
    position: PositionFlag,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Default, serde::Serialize)]
struct ValueRow {
    turn: Option<String>,
    value: &'static str,
    distance: Option<u16>,
}

impl ProbeArgs {
    pub fn run(self) -> CommandResult {
        let tables = Tables::open(&self.tables)?;
        let variant = self.variant.unwrap_or(tables.variant);
        tables.check_serve(&variant)?;
        let position = self.position.read(&variant)?;
        let (value, turns) =
            tables.value(position)?.zip(tables.turns(position)?).ok_or_else(|| {
                bad_input!(
                    "the tables in {} do not reach {position}: {}",
                    self.tables.display(),
                    tables.reach()
                )
            })?;
        let row = |turn: Option<Turn>, value: TrueValue| ValueRow {
            turn: turn.map(|turn| turn.to_string()),
            value: value.word(),
            distance: value.distance(),
        };
        let rows = turns.iter().map(|&(turn, value)| row(Some(turn), value));

        match self.format.format {
            Format::Table => print(|to| {
                writeln!(to, "{position}: a {value} for {}", position.side_to_move().name())?;
                if turns.is_empty() {
                    return Ok(());
                }
                writeln!(to).and_then(|()| Table::of(rows).write(Format::Table, to))
            }),
            // The row with no turn is the position's own.
            format => print_table(Table::of([row(None, value)].into_iter().chain(rows)), format),
        }
    }
}
