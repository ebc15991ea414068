use std::path::PathBuf;

use super::options::VariantFlag;
use super::terminal::{Exit, Outcome, ask, fresh_seed, print, say};
use crate::engine::{EngineSpec, Resources};
use crate::error::{Locate, bad_input};
use crate::game::Side;
use crate::input::Named;
use crate::report::printable;
use crate::store::Logbook;
use crate::study::bout::{Bout, Player};

/// Play in the terminal, against the computer or another person
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat play --engine easy --side second --save my-games.csv\n  \
                        millstat analyze my-games.csv"
)]
pub struct Args {
    #[command(flatten)]
    variant: VariantFlag,
    /// Your opponent: easy, medium, hard or any other engine
    #[arg(long, default_value = "medium", visible_alias = "level")]
    engine: EngineSpec,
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
    #[arg(long, value_name = "ENGINE", default_value = "v3:nodes=100000")]
    hints: EngineSpec,
    /// Add the game to this CSV file if it is played to its end
    #[arg(long, value_name = "FILE", visible_alias = "append")]
    save: Option<PathBuf>,
    /// The seed of the engine's choices [default: a new one each time]
    #[arg(long, value_parser = super::options::seed, allow_negative_numbers = true)]
    seed: Option<u64>,
}

impl Args {
    pub fn run(self) -> Outcome {
        let variant = self.variant.variant;
        self.engine.check(&variant).at("--engine")?;
        self.hints.check(&variant).at("--hints")?;
        self.save.as_deref().map(Logbook::open).transpose().at("--save")?;
        let opponent = match &self.two_players {
            Some(name) => person(name).at("--two-players")?,
            None => Player {
                name: self.engine.to_string(),
                engine: Some(self.engine.build(&variant, &Resources::from_environment()?)),
            },
        };
        let mut players = [person(&self.name).at("--name")?, opponent];
        players.rotate_left(self.side as usize);
        let mut bout =
            Bout::new(variant, players, &self.hints, self.seed.unwrap_or_else(fresh_seed));

        let mut text = bout.introduction();
        loop {
            print(|to| to.write_all(text.as_bytes()))?;
            if let Some(verdict) = bout.verdict() {
                print(|to| writeln!(to, "{verdict}"))?;
                return self.save.map_or(Ok(Exit::Done), |path| save(&bout, &path));
            }
            let answer = match bout.prompt() {
                Some(prompt) => ask(&prompt)?.and_then(|line| bout.answer(&line)),
                None => Some(bout.let_engine_play()),
            };
            let Some(answer) = answer else {
                let unsaved = if self.save.is_some() { ", and is not saved" } else { "" };
                return print(|to| writeln!(to, "The game is left unfinished{unsaved}."));
            };
            text = answer;
        }
    }
}

fn person(name: &str) -> crate::Result<Player> {
    match printable(name).trim() {
        "" => Err(bad_input!("the name is empty")),
        name => Ok(Player { name: name.to_owned(), engine: None }),
    }
}

/// The file is read again, as it may have changed during the game.
fn save(bout: &Bout, path: &std::path::Path) -> Outcome {
    let saved = Logbook::open(path).and_then(|book| {
        let number = book.games;
        book.append(|column| bout.column(column, number)).map(|()| number)
    });
    match saved {
        Ok(number) => say(format_args!("Saved as game {number} of {}", path.display())),
        Err(error) => {
            say(format_args!("The turns were: {}", bout.column("moves", 0).text()));
            Err(error)?;
        }
    }
    Ok(Exit::Done)
}
