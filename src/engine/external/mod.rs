//! Other programs as engines, spoken to in Sanmill's dialect of UCI. millstat is the referee.

mod process;
pub mod protocol;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use self::process::Process;
use self::protocol::{Reply, position_command};
use super::{Engine, Forfeit, Resources};
use crate::dice::Dice;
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

impl Declaration {
    /// Starts the program once, so that a wrong declaration is found before any game.
    pub fn try_out(&self, resources: &Resources) -> Result<()> {
        match self.start(resources) {
            Err(forfeit) if !resources.is_halted() => {
                Err(bad_input!("the engine `{}` {}", self.name, forfeit.reason))
            }
            _ => Ok(()),
        }
    }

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

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "runs {:?} with the arguments {:?}", self.command, self.args)?;
        self.options.iter().try_for_each(|(name, value)| write!(f, ", {name}={value}"))?;
        self.seed_option.iter().try_for_each(|name| write!(f, ", a seed in {name}"))?;
        write!(f, ", `go {}` and a deadline of {} ms", self.go, self.deadline.as_millis())
    }
}

pub struct External {
    declaration: Arc<Declaration>,
    resources: Resources,
    /// `None` before the first turn, and after a forfeit.
    process: Option<Process>,
    is_new_game: bool,
}

impl External {
    pub fn new(declaration: &Arc<Declaration>, resources: &Resources) -> Self {
        Self {
            declaration: declaration.clone(),
            resources: resources.clone(),
            process: None,
            is_new_game: true,
        }
    }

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

impl Engine for External {
    fn new_game(&mut self) {
        self.is_new_game = true;
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        let process =
            self.process.take().map_or_else(|| self.declaration.start(&self.resources), Ok)?;
        // On a forfeit the process is dropped, and so killed, and the next game starts another.
        let turn = self.turn(&process, game, dice)?;
        self.process = Some(process);
        Ok(turn)
    }
}
