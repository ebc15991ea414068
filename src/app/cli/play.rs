use std::path::{Path, PathBuf};
use std::time::Duration;

use super::interrupt::Interrupt;
use super::options::{BuildFlag, PositionFlag, VariantFlag};
use super::terminal::{CommandResult, ExitStatus, ask, fresh_seed, print, say};
use crate::app::play::{Dialogue, SavedGame, SavedGames, Seat, names_of};
use crate::base::error::{Locate, bad_input};
use crate::base::input::Named;
use crate::engine::Resources;
use crate::game::{Game, Side};
use crate::render::table::printable;

/// Play in the terminal, against the computer or another person
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat play --engine easy --side second --save my-games.csv\n  \
                        millstat analyze my-games.csv"
)]
pub struct PlayArgs {
    #[command(flatten)]
    variant: VariantFlag,
    #[command(flatten)]
    position: PositionFlag,
    /// Your opponent: easy, medium, hard, any other engine, or a program such as ./mine.py
    #[arg(long, default_value = "medium")]
    engine: String,
    /// Your side: first or second
    #[arg(long, default_value = "first", value_parser = Side::from_name)]
    side: Side,
    /// Your name in the games file [default: human]
    #[arg(long)]
    name: Option<String>,
    /// Play another person at this keyboard instead, who may be given a name
    #[arg(long, value_name = "NAME", conflicts_with = "engine")]
    two_players: Option<Option<String>>,
    /// The engine that gives hints
    #[arg(long, value_name = "ENGINE", default_value = "v3:nodes=100000")]
    hints: String,
    #[command(flatten)]
    build: BuildFlag,
    /// Add the game to this CSV file, as abandoned if you leave it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The seed of the engine's choices [default: a new one each time]
    #[arg(long, value_parser = super::options::seed, allow_negative_numbers = true)]
    seed: Option<u64>,
}

impl PlayArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let variant = self.variant.variant;
        let game = Game::from_position(variant, self.position.read(&variant)?);
        if let Some(outcome) = game.outcome() {
            Err(bad_input!("the game is over there: {}", outcome.reason())).at("--position")?;
        }
        let opened = self.build.open([("--engine", &*self.engine), ("--hints", &*self.hints)])?;
        let (engine, hints) = (&opened[0], &opened[1]);
        engine.check(&variant).at("--engine")?;
        hints.check(&variant).at("--hints")?;
        engine.try_out(&game, None, &Resources::default())?;
        let mut book = self.save.as_deref().map(SavedGames::open).transpose().at("--save")?;
        let resources = interrupt.resources()?;
        let guest = self.two_players.as_ref().and_then(Option::as_deref);
        let [host, guest] = names_of([self.name.as_deref(), guest]);
        let opponent = match self.two_players {
            Some(_) => person(guest).at("--two-players")?,
            None => {
                Seat { name: engine.to_string(), engine: Some(engine.build(&variant, &resources)) }
            }
        };
        let mut players = [person(host).at("--name")?, opponent];
        players.rotate_left(self.side as usize);
        let adviser = hints.build(&variant, &resources);
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let mut dialogue = Dialogue::new(game, players, adviser, seed);
        let mut entry = dialogue.entry();
        book.as_ref().map_or(Ok(()), |book| book.check_takes(&entry)).at("--save")?;

        let ended = converse(&mut dialogue, &resources, &mut entry);
        if let Some((book, path)) =
            book.as_mut().zip(self.save).filter(|_| entry.is_worth_keeping())
        {
            save(book, &entry, &path)?;
        }
        ended
    }
}

/// Plays until the game ends or is left. `entry` keeps up with it.
fn converse(
    dialogue: &mut Dialogue,
    resources: &Resources,
    entry: &mut SavedGame,
) -> CommandResult {
    let mut text = dialogue.introduction();
    loop {
        print(|to| to.write_all(text.as_bytes()))?;
        if let Some(verdict) = dialogue.verdict() {
            return print(|to| writeln!(to, "{verdict}"));
        }
        let answer = match dialogue.prompt() {
            Some(prompt) => {
                ask_unless_halted(prompt, resources)?.and_then(|line| dialogue.answer(&line))
            }
            None => Some(dialogue.play_unasked()),
        };
        // What a halted engine has played means nothing.
        let Some(answer) = answer.filter(|_| !resources.is_halted()) else {
            print(|to| writeln!(to, "The game is left unfinished."))?;
            let is_halted = resources.is_halted();
            return Ok(if is_halted { ExitStatus::Interrupted } else { ExitStatus::Done });
        };
        (text, *entry) = (answer, dialogue.entry());
    }
}

/// Reading cannot be interrupted, so another thread does it.
fn ask_unless_halted(prompt: String, resources: &Resources) -> anyhow::Result<Option<String>> {
    let (sender, line) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(ask(&prompt)));
    while !resources.is_halted() {
        if let Ok(line) = line.recv_timeout(Duration::from_millis(50)) {
            return line;
        }
    }
    print(|to| writeln!(to)).map(|_| None)
}

fn person(name: &str) -> crate::Result<Seat> {
    match printable(name).trim() {
        "" => Err(bad_input!("the name is empty")),
        name => Ok(Seat { name: name.to_owned(), engine: None }),
    }
}

fn save(book: &mut SavedGames, entry: &SavedGame, path: &Path) -> crate::Result<()> {
    let number =
        book.append(entry).inspect_err(|_| say(format_args!("This game is not saved. {entry}")))?;
    say(format_args!("Saved as game {number} of {}", path.display()));
    Ok(())
}
