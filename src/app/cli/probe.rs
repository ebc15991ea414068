use std::path::PathBuf;

use itertools::{Itertools, chain};

use super::options::{FormatFlag, read_game};
use super::terminal::{CommandResult, print, print_table, say, say_all};
use crate::base::input::{Named, whole};
use crate::engine::{Resources, guide};
use crate::game::{Game, Variant};
use crate::render::table::{Format, Table, counted};
use crate::solve::{Guide, Probe, Tablebase, best_line, opening_values};

/// Look up the true value of a position, and of each of its turns
///
/// Values are for the side to move, and the top row is the turn to play. `distance` counts both
/// sides' turns to the end of the game, with the winner hurrying and the loser delaying, and
/// `to_shot` those to the next shot. The tables of `solve --wdl` have distances only in the last endgames.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat probe --tables tables/six --position b2,d2/f6/4,5/second\n  \
                  millstat probe --tables tables/six --position \"b2 d2 b4\" --line"
)]
pub struct ProbeArgs {
    /// A folder that `solve` wrote
    #[arg(long, value_name = "DIR")]
    tables: PathBuf,
    /// The game, with any rule options [default: that of the tables]
    #[arg(long)]
    variant: Option<Variant>,
    /// A position such as a1,d2/b4/10,11/second, turns from the start such as "a1 d2", or a position
    /// and the turns after it. Or Sanmill's FEN, or a file that holds any of these
    #[arg(long, default_value = "start", allow_hyphen_values = true)]
    position: String,
    /// Play the top row for both sides instead, to the end of the game
    #[arg(long, conflicts_with = "turns")]
    line: bool,
    /// List every position up to K turns ahead instead, up to symmetry, with its value and the turns to it
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 0_u32..=5))]
    turns: Option<u32>,
    #[command(flatten)]
    format: FormatFlag,
}

impl ProbeArgs {
    pub fn run(self) -> CommandResult {
        let tables = Tablebase::open(&self.tables)?;
        let variant = self.variant.unwrap_or(tables.label.named);
        let lists_one_position = !self.line && self.turns.is_none();
        if !(lists_one_position && tables.are_outdated_for(&variant)) {
            tables.check_serve(&variant)?;
        }
        let game = read_game(&self.position, &variant)?;
        let mut search = guide(variant.rules, &Resources::from_environment()?);
        // It forgets, so that a line is made of the very turns that are on top.
        let guide = &mut |game: &Game, turns| {
            search.forget();
            search.best_turn(game, turns).0
        };
        match self.turns {
            Some(turns) => {
                let rows = opening_values(&tables, &variant, game.position(), turns)?;
                print_table(Table::of(rows), self.format.format)
            }
            None if self.line => self.print_line(&tables, game, guide),
            None => self.print_turns(Probe::of(&tables, &game, guide)?, &game),
        }
    }

    fn print_turns(&self, probe: Probe, game: &Game) -> CommandResult {
        let Probe { own, verdict, turns, doubt } = probe;
        say_all("warning", doubt);
        match self.format.format {
            Format::Table => print(|to| {
                let position = game.position();
                writeln!(to, "{position}: a {verdict} for {}", position.side_to_move().name())?;
                if turns.is_empty() {
                    return Ok(());
                }
                writeln!(to).and_then(|()| Table::of(turns).write(Format::Table, to))
            }),
            // The row with no turn is the position's own.
            format => print_table(Table::of(chain([own], turns)), format),
        }
    }

    fn print_line(&self, tables: &Tablebase, mut game: Game, guide: Guide) -> CommandResult {
        let rows = best_line(tables, &mut game, guide)?;
        let (length, outcome) = (rows.len(), game.outcome().expect("the line ends the game"));
        let status = match self.format.format {
            Format::Table => {
                print(|to| writeln!(to, "{}", rows.iter().flat_map(|row| &row.turn).join(" ")))
            }
            format => print_table(Table::of(rows), format),
        };
        let result =
            outcome.winner.map_or("it is a draw".into(), |side| format!("{} wins", side.name()));
        say(format_args!(
            "After {}, {result} ({}).",
            counted(length as u64, "turn"),
            outcome.ending
        ));
        status
    }
}
