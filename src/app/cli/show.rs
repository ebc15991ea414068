use std::io::{IsTerminal, stdin, stdout};
use std::path::{Path, PathBuf};

use super::options::{EncodingFlag, one_of, read_position};
use super::terminal::{CommandResult, ExitStatus, ask, print, print_table, say};
use crate::base::disk::{check_is_other, write_new_file};
use crate::base::error::{Locate, bad_input};
use crate::base::input::{named, whole};
use crate::engine::{LoadedSpec, Resources, v4};
use crate::game::{Game, Variant};
use crate::render::board::{LEGEND, Scene};
use crate::render::table::Format;
use crate::run::archive::RecordedGame;
use crate::study::review::Commentary;
use crate::study::review::judging::usual_judge;

/// Step through a recorded game with an engine's scores, or draw a position as SVG
///
/// In a terminal it waits after each turn, and otherwise it prints them all. Scores are from
/// first's side.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  millstat show runs/match/games.csv --game 3\n  \
                        millstat show runs/match/games.csv --game 3 --turn 20 --svg turn20.svg\n  \
                        millstat show --position a1,d2/b4/10,11/second --svg position.svg")]
pub struct ShowArgs {
    /// A PGN file, or a CSV file with a column `moves`
    #[arg(required_unless_present = "position")]
    games: Option<PathBuf>,
    /// The game's number [default: the first in the file]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 0..=u64::MAX))]
    game: Option<u64>,
    /// The game's cell, or how its name begins [default: the first that has the game]
    #[arg(long)]
    cell: Option<String>,
    /// Only the position after this many turns [default for --svg and FEN: the last]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 0..=100_000_usize))]
    turn: Option<usize>,
    /// A position to show in place of a game: a1,d2/b4/10,11/second, or Sanmill's FEN
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["games", "game", "cell", "turn"])]
    position: Option<String>,
    /// The game, with any rule options [default: the file's column `variant`, or morabaraba]
    #[arg(long)]
    variant: Option<Variant>,
    /// The engine that scores [default: v4 where it knows the game, and else medium]
    #[arg(long, value_parser = LoadedSpec::open)]
    engine: Option<LoadedSpec>,
    /// Write the position to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "svg")]
    force: bool,
    #[command(flatten)]
    encoding: EncodingFlag,
    /// Print a table of the turns and their scores in place of the boards, or one position as `fen`
    #[arg(long, value_parser = one_of::<ShowFormat>(), ignore_case = true, conflicts_with = "svg")]
    format: Option<ShowFormat>,
}

#[derive(Clone, Copy, PartialEq)]
enum ShowFormat {
    Turns(Format),
    Fen,
}
named!(ShowFormat, "format":
    "table" => Turns(Format::Table), "csv" => Turns(Format::Csv), "json" => Turns(Format::Json),
    "markdown" => Turns(Format::Markdown), "latex" => Turns(Format::Latex), "fen" => Fen,
);

impl ShowArgs {
    pub fn run(self) -> CommandResult {
        if matches!(self.format, Some(ShowFormat::Turns(_)))
            && (self.turn.is_some() || self.position.is_some())
        {
            Err(bad_input!(
                "--format: a table is of a whole game, so it cannot be used with --turn or --position. `fen` can"
            ))?;
        }
        let input = self.games.as_deref().or(self.position.as_ref().map(Path::new));
        self.svg.as_deref().zip(input).map_or(Ok(()), |(svg, input)| check_is_other(svg, input))?;
        let Some(path) = &self.games else { return self.show_position() };
        let cell = self.cell.as_deref().unwrap_or_default().trim();
        let recorded = RecordedGame::find(&self.encoding.of(path), self.variant, cell, self.game)?;
        let resources = Resources::from_environment()?;
        let variant = recorded.game.variant();
        let engine = match self.engine {
            Some(engine) => engine,
            None if v4::knows(variant) => usual_judge(variant),
            None => LoadedSpec::open("medium")?,
        };
        if self.svg.is_none() && self.format != Some(ShowFormat::Fen) {
            engine.scorer(variant, &resources).at("--engine")?;
        }
        let commentary = Commentary { recorded, engine, resources };
        let length = commentary.length();
        if self.turn.is_some_and(|turn| turn > length) {
            Err(bad_input!("--turn: this game has {length} turns"))?;
        }
        let (first, last) = self.turn.map_or((0, length), |turn| (turn, turn));
        match (self.svg, self.format) {
            (Some(file), _) => export(&commentary.stage(last), &file, self.force),
            (_, Some(ShowFormat::Fen)) => print_fen(&commentary.stage(last)),
            (_, Some(ShowFormat::Turns(format))) => {
                print_table(commentary.table(format == Format::Table)?, format)
            }
            _ => {
                let opening =
                    format!("{}\n{LEGEND}\n\n{}", commentary.heading(), commentary.frame(first)?);
                print(|to| to.write_all(opening.as_bytes()))?;
                if first < last && stdin().is_terminal() && stdout().is_terminal() {
                    return step_through(&commentary);
                }
                (first + 1..=last)
                    .try_fold(ExitStatus::Done, |_, turns| print_frame(&commentary, turns))
            }
        }
    }

    fn show_position(self) -> CommandResult {
        let variant = self.variant.unwrap_or_default();
        let position = read_position(&self.position.unwrap_or_default(), &variant)?;
        let game = Game::from_position(variant, position);
        match self.svg {
            Some(file) => export(&game, &file, self.force),
            None if self.format.is_some() => print_fen(&game),
            None => print(|to| to.write_all(Scene::of(&game).text().as_bytes())),
        }
    }
}

fn export(game: &Game, file: &Path, force: bool) -> CommandResult {
    write_new_file(file, force, Scene::of(game).svg().as_bytes())?;
    say(format_args!("Wrote {}", file.display()));
    Ok(ExitStatus::Done)
}

fn print_fen(game: &Game) -> CommandResult {
    print(|to| writeln!(to, "{}", game.position().fen()))
}

fn print_frame(commentary: &Commentary, turns: usize) -> CommandResult {
    let frame = commentary.frame(turns)?;
    print(|to| write!(to, "\n{frame}"))
}

fn step_through(commentary: &Commentary) -> CommandResult {
    let mut turns: usize = 0;
    while let Some(line) = ask("\nEnter: next, b: back, a number: that turn, svg FILE, q: quit > ")?
    {
        let wanted = match line.trim() {
            "q" | "quit" => break,
            "" | "n" if turns == commentary.length() => break,
            "" | "n" => Ok(turns + 1),
            "b" | "back" => Ok(turns.saturating_sub(1)),
            line => match line.strip_prefix("svg ") {
                Some(file) => {
                    let file = Path::new(file.trim());
                    export(&commentary.stage(turns), file, false).map_err(say).ok();
                    continue;
                }
                None => whole(line, 0..=commentary.length()),
            },
        };
        match wanted {
            Ok(wanted) => turns = print_frame(commentary, wanted).map(|_| wanted)?,
            Err(error) => say(error),
        }
    }
    Ok(ExitStatus::Done)
}
