//! A program that speaks Sanmill's dialect of UCI.

use std::time::{Duration, Instant};

use super::process::{Conversation, START_UP};
use crate::base::dice::Dice;
use crate::base::input::quoted;
use crate::engine::uci::{ListedOption, Reply, check_option, number_after, position_command};
use crate::engine::{Engine, Forfeit, Remarks, TimeLeft};
use crate::game::{Ending, Game, Side, Turn};

/// Sanmill claims a draw after 200 quiet turns at the latest. So it is never shown a longer stretch
/// than this, not even one that a shot has ended.
const MOST_QUIET_TURNS_SHOWN: usize = 160;

pub struct UciSetup {
    pub options: Vec<(String, String)>,
    pub go: String,
    pub seed_option: Option<String>,
    pub is_sanmill: bool,
}

pub struct UciClient {
    conversation: Conversation,
    setup: UciSetup,
    is_new_game: bool,
    time: Option<TimeLeft>,
    remarks: Remarks,
    nodes: u64,
}

fn crash(reason: String) -> Forfeit {
    Forfeit::because(Ending::Crash, reason)
}

impl UciClient {
    pub fn new(conversation: Conversation, setup: UciSetup) -> Self {
        Self {
            conversation,
            setup,
            is_new_game: true,
            time: None,
            remarks: Remarks::default(),
            nodes: 0,
        }
    }

    pub fn try_out(mut self) -> Result<(), Forfeit> {
        self.start().map_err(|forfeit| self.conversation.fail(forfeit))
    }

    /// Sends a command, and waits for the reply that `accept` makes something of.
    fn ask<T>(
        &mut self,
        command: &str,
        patience: Duration,
        mut accept: impl FnMut(&str, Reply) -> Option<T>,
    ) -> Result<T, Forfeit> {
        self.conversation.send(command.to_owned());
        self.conversation.hear(&format!(" `{command}`"), patience, |line| {
            match Reply::parse(line) {
                Reply::Error => Some(Err(crash(format!("reported {}", quoted(line))))),
                reply => accept(line, reply).map(Ok),
            }
        })
    }

    fn await_ready(&mut self) -> Result<(), Forfeit> {
        let patience = self.conversation.deadline.max(START_UP);
        self.ask("isready", patience, |_, reply| (reply == Reply::ReadyOk).then_some(()))
    }

    fn start(&mut self) -> Result<(), Forfeit> {
        const MOST_OPTIONS: usize = 10_000;
        self.conversation.start()?;
        let mut listed = Vec::new();
        self.ask("uci", self.conversation.deadline.max(START_UP), |line, reply| {
            listed.extend(ListedOption::parse(line).filter(|_| listed.len() < MOST_OPTIONS));
            (reply == Reply::UciOk).then_some(())
        })?;
        let refused = |why| crash(format!("refuses its options: {why}"));
        if let Some(name) = &mut self.setup.seed_option {
            *name = check_option(&listed, name, "1").map_err(refused)?.into();
        }
        for (name, value) in &self.setup.options {
            let name = check_option(&listed, name, value).map_err(refused)?;
            self.conversation.send(format!("setoption name {name} value {value}"));
        }
        self.await_ready()
    }

    fn turn(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        let began = Instant::now();
        if !self.conversation.is_running() {
            self.start()?;
        }
        if std::mem::take(&mut self.is_new_game) {
            if let Some(name) = &self.setup.seed_option {
                self.conversation
                    .send(format!("setoption name {name} value {}", 1 + dice.below(1 << 30)));
            }
            self.conversation.send("ucinewgame".into());
            self.await_ready()?;
        }
        self.remarks = Remarks { score: None, start_up: began.elapsed() };
        let no_turn = |text: &str| {
            Forfeit::because(
                Ending::IllegalMove,
                format!("answered {}, which is no turn", quoted(text)),
            )
        };
        let text = self.best_move(game, None)?;
        let mut turn: Turn = text.parse().map_err(|_| no_turn(&text))?;
        if game.awaits_shot(turn) {
            let text = self.best_move(game, Some(turn))?;
            let victim = text.strip_prefix('x').and_then(|point| point.parse().ok());
            turn = turn.shooting(victim.ok_or_else(|| no_turn(&text))?);
        }
        game.check(turn).map(|()| turn).map_err(Forfeit::illegal)
    }

    fn best_move(&mut self, game: &Game, begun: Option<Turn>) -> Result<String, Forfeit> {
        let mut stretches = game.turns().split(|turn| !turn.is_quiet());
        let is_too_long =
            self.setup.is_sanmill && stretches.any(|quiet| quiet.len() > MOST_QUIET_TURNS_SHOWN);
        self.conversation.send(position_command(
            game,
            is_too_long.then_some(game.recent().len().min(MOST_QUIET_TURNS_SHOWN)),
            begun,
        ));
        let (began, mut nodes, mut score) = (Instant::now(), None, None);
        let patience = self.time.map_or(self.conversation.deadline, |time| time.own);
        let text =
            self.ask(&self.go(game.position().side_to_move()), patience, |line, reply| {
                (nodes, score) =
                    (number_after(line, "nodes").or(nodes), number_after(line, "cp").or(score));
                reply.into_best_move()
            })?;
        self.nodes = self.nodes.wrapping_add(nodes.unwrap_or_default() as u64);
        self.remarks.score = self.remarks.score.or(score);
        self.time.iter_mut().for_each(|time| time.own = time.own.saturating_sub(began.elapsed()));
        match &*text {
            "draw" | "none" | "(none)" => Err(Forfeit::because(
                Ending::RulesDiffer,
                format!(
                    "answered `{text}` after {} turns, but by our rules the game goes on. So it plays by other rules: give it options that match {}",
                    game.turns().len(),
                    game.variant()
                ),
            )),
            _ => Ok(text),
        }
    }

    fn go(&self, side: Side) -> String {
        let limits = match self.time {
            None => String::new(),
            // Left to itself, it spends 100 ms on a turn whatever its clock says.
            Some(time) if self.setup.is_sanmill => {
                format!("movetime {}", (time.budget() / 2).as_millis().max(1))
            }
            Some(TimeLeft { own, opponent, increment }) => {
                let [white, black] =
                    if side == Side::First { [own, opponent] } else { [opponent, own] };
                let [white, black, increment] =
                    [white, black, increment].map(|time| time.as_millis());
                format!("wtime {white} btime {black} winc {increment} binc {increment}")
            }
        };
        itertools::join(
            ["go", &limits, &self.setup.go].into_iter().filter(|part| !part.is_empty()),
            " ",
        )
    }
}

impl Engine for UciClient {
    fn new_game(&mut self) {
        self.is_new_game = true;
        self.conversation.take_transcript();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        if game.rules().must_pass(game.position()) {
            self.remarks = Remarks::default();
            return Ok(Turn::PASS);
        }
        self.turn(game, dice).map_err(|forfeit| self.conversation.fail(forfeit))
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn watch_clock(&mut self, time: TimeLeft) {
        self.time = Some(time);
    }

    fn remarks(&self) -> Remarks {
        self.remarks
    }

    fn take_log(&mut self) -> String {
        self.conversation.take_transcript().into_text()
    }
}
