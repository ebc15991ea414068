use std::path::PathBuf;

use super::options::{VariantFlag, any_engine};
use super::terminal::{CommandResult, ExitStatus, ask, fresh_seed, print, say};
use crate::engine::{LoadedSpec, Resources};
use crate::error::{Locate, bad_input};
use crate::game::Side;
use crate::input::Named;
use crate::play::{Dialogue, Logbook, Seat};
use crate::table::printable;

/// Play in the terminal, against the computer or another person
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat play --engine easy --side second --save my-games.csv\n  \
                        millstat analyze my-games.csv"
)]
pub struct PlayArgs {
    #[command(flatten)]
    variant: VariantFlag,
    /// Your opponent: easy, medium, hard, any other engine, or a program such as ./mine.py
    #[arg(long, default_value = "medium", visible_alias = "level", value_parser = any_engine)]
    engine: LoadedSpec,
    /// Your side: first or second
    #[arg(long, default_value = "first", value_parser = Side::from_name)]
    side: Side,
    /// Your name in the games file
    #[arg(long, default_value = super::analyze::PERSON)]
    name: String,
    /// Play another person at this keyboard instead, who may be given a name
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "guest")]
    #[arg(conflicts_with = "engine")]
    two_players: Option<String>,
    /// The engine that gives hints
    #[arg(long, value_name = "ENGINE", default_value = "v3:nodes=100000", value_parser = any_engine)]
    hints: LoadedSpec,
    /// Add the game to this CSV file if it is played to its end
    #[arg(long, value_name = "FILE", visible_alias = "append")]
    save: Option<PathBuf>,
    /// The seed of the engine's choices [default: a new one each time]
    #[arg(long, value_parser = super::options::seed, allow_negative_numbers = true)]
    seed: Option<u64>,
}

impl PlayArgs {
    pub fn run(self) -> CommandResult {
        let variant = self.variant.variant;
        self.engine.check(&variant).at("--engine")?;
        self.hints.check(&variant).at("--hints")?;
        self.engine
            .custom()
            .map_or(Ok(()), |program| program.try_out(&variant, &Resources::default()))?;
        self.save.as_deref().map(Logbook::open).transpose().at("--save")?;
        let opponent = match &self.two_players {
            Some(name) => person(name).at("--two-players")?,
            None => Seat {
                name: self.engine.to_string(),
                engine: Some(self.engine.build(&variant, &Resources::from_environment()?)),
            },
        };
        let mut players = [person(&self.name).at("--name")?, opponent];
        players.rotate_left(self.side as usize);
        let mut dialogue =
            Dialogue::new(variant, players, &self.hints, self.seed.unwrap_or_else(fresh_seed));

        let mut text = dialogue.introduction();
        loop {
            print(|to| to.write_all(text.as_bytes()))?;
            if let Some(verdict) = dialogue.verdict() {
                print(|to| writeln!(to, "{verdict}"))?;
                return self.save.map_or(Ok(ExitStatus::Done), |path| save(&dialogue, &path));
            }
            let answer = match dialogue.prompt() {
                Some(prompt) => ask(&prompt)?.and_then(|line| dialogue.answer(&line)),
                None => Some(dialogue.let_engine_play()),
            };
            let Some(answer) = answer else {
                let unsaved = if self.save.is_some() { ", and is not saved" } else { "" };
                return print(|to| writeln!(to, "The game is left unfinished{unsaved}."));
            };
            text = answer;
        }
    }
}

fn person(name: &str) -> crate::Result<Seat> {
    match printable(name).trim() {
        "" => Err(bad_input!("the name is empty")),
        name => Ok(Seat { name: name.to_owned(), engine: None }),
    }
}

/// The file is read again, as it may have changed during the game.
fn save(dialogue: &Dialogue, path: &std::path::Path) -> CommandResult {
    let saved = Logbook::open(path).and_then(|book| {
        let number = book.games;
        book.append(|column| dialogue.column(column, number)).map(|()| number)
    });
    match saved {
        Ok(number) => say(format_args!("Saved as game {number} of {}", path.display())),
        Err(error) => {
            say(format_args!("The turns were: {}", dialogue.column("moves", 0).text()));
            Err(error)?;
        }
    }
    Ok(ExitStatus::Done)
}
