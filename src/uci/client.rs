//! Other programs as engines, spoken to in Sanmill's dialect of UCI. millstat is the referee.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::process::Process;
use super::protocol::{Reply, position_command};
use crate::dice::Dice;
use crate::engine::{CustomEngine, Engine, Forfeit, Resources};
use crate::error::{Result, bad_input};
use crate::game::{Ending, Game, Turn};
use crate::input::quoted;

/// Starting up may take this long at least, however short the deadline for a turn.
const START_UP: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub name: String,
    pub program: PathBuf,
    /// The program as the experiment spells it.
    pub command: String,
    pub args: Vec<String>,
    pub options: Vec<(String, String)>,
    /// What follows `go`, such as `depth 4`.
    pub go: String,
    /// An option that is given a number from the game's own stream before each game.
    pub seed_option: Option<String>,
    /// How long it may take over each answer.
    pub deadline: Duration,
}

impl CustomEngine for Declaration {
    fn name(&self) -> &str {
        &self.name
    }

    fn declaration(&self) -> Option<String> {
        let Self { command, args, options, seed_option, go, deadline, .. } = self;
        let mut text = format!("runs {command:?} with the arguments {args:?}");
        text.extend(options.iter().map(|(name, value)| format!(", {name}={value}")));
        text.extend(seed_option.iter().map(|name| format!(", a seed in {name}")));
        Some(text + &format!(", `go {go}` and a deadline of {} ms", deadline.as_millis()))
    }

    fn build(self: Arc<Self>, resources: &Resources) -> Box<dyn Engine> {
        let resources = resources.clone();
        Box::new(Client { declaration: self, resources, process: None, is_new_game: true })
    }

    fn try_out(&self, resources: &Resources) -> Result<()> {
        match self.start(resources) {
            Err(forfeit) if !resources.is_halted() => {
                Err(bad_input!("the engine `{}` {}", self.name, forfeit.reason))
            }
            _ => Ok(()),
        }
    }
}

impl Declaration {
    fn start(&self, resources: &Resources) -> Result<Process, Forfeit> {
        let process = Process::spawn(&self.program, &self.args, resources)?;
        let patience = self.deadline.max(START_UP);
        process.ask("uci", patience, |reply| (reply == Reply::UciOk).then_some(()))?;
        self.options
            .iter()
            .for_each(|(name, value)| process.send(format!("setoption name {name} value {value}")));
        process.ask("isready", patience, |reply| (reply == Reply::ReadyOk).then_some(()))?;
        Ok(process)
    }
}

struct Client {
    declaration: Arc<Declaration>,
    resources: Resources,
    /// `None` before the first turn, and after a forfeit.
    process: Option<Process>,
    is_new_game: bool,
}

impl Client {
    fn turn(&mut self, process: &Process, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        let Declaration { go, seed_option, deadline, .. } = &*self.declaration;
        if std::mem::take(&mut self.is_new_game) {
            seed_option.iter().for_each(|name| {
                process.send(format!("setoption name {name} value {}", 1 + dice.below(1 << 30)))
            });
            process.send("ucinewgame".into());
            process.ask("isready", START_UP.max(*deadline), |reply| {
                (reply == Reply::ReadyOk).then_some(())
            })?;
        }
        let best_move = |begun: Option<Turn>| {
            process.send(position_command(game.turns(), begun));
            process.ask(format!("go {go}").trim(), *deadline, |reply| reply.into_best_move())
        };
        let illegal = |text: &str| {
            Forfeit::because(
                Ending::IllegalMove,
                format!("answered {}, which is no turn", quoted(text)),
            )
        };
        let text = best_move(None)?;
        let mut turn: Turn = text.parse().map_err(|_| illegal(&text))?;
        if game.awaits_shot(turn) {
            let text = best_move(Some(turn))?;
            turn = turn.shooting(
                text.strip_prefix('x')
                    .and_then(|point| point.parse().ok())
                    .ok_or_else(|| illegal(&text))?,
            );
        }
        game.check(turn).map(|()| turn).map_err(Forfeit::illegal)
    }
}

impl Engine for Client {
    fn new_game(&mut self) {
        self.is_new_game = true;
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        if game.rules().must_pass(game.position()) {
            return Ok(Turn::PASS);
        }
        let process =
            self.process.take().map_or_else(|| self.declaration.start(&self.resources), Ok)?;
        // On a forfeit the process is dropped, and so killed, and the next game starts another.
        let turn = self.turn(&process, game, dice)?;
        self.process = Some(process);
        Ok(turn)
    }
}
