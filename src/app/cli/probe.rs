use std::path::PathBuf;

use super::options::{FormatFlag, PositionFlag};
use super::terminal::{CommandResult, print, print_table};
use crate::base::input::{Named, whole};
use crate::game::{Turn, Variant};
use crate::render::table::{Format, Table};
use crate::solve::{Tablebase, TrueValue, opening_values};

/// Look up the true value of a position, and of each of its turns
///
/// Values are for the side to move. A distance counts both sides' turns to the end of the game,
/// with the winner hurrying and the loser delaying. The tables of `solve --wdl` have none.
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
    /// List every position up to K turns ahead instead, up to symmetry, with its value and the turns to it
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 0_u32..=5))]
    turns: Option<u32>,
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
        let tables = Tablebase::open(&self.tables)?;
        let variant = self.variant.unwrap_or(tables.variant);
        tables.check_serve(&variant)?;
        let position = self.position.read(&variant)?;
        if let Some(turns) = self.turns {
            let rows = opening_values(&tables, &variant, position, turns)?;
            return print_table(Table::of(rows), self.format.format);
        }
        let found = tables.value(position)?.zip(tables.turns(position)?);
        let (value, turns) = found.ok_or_else(|| tables.out_of_reach(position))?;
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
