//! A program that speaks Sanmill's dialect of UCI.

use std::time::{Duration, Instant};

use super::player::{Answer, Client, Question};
use super::process::{Conversation, START_UP};
use crate::base::dice::Dice;
use crate::base::input::quoted;
use crate::engine::uci::{ListedOption, Reply, check_option, number_after, position_command};
use crate::engine::{Forfeit, Remarks, TimeLeft};
use crate::game::{Ending, Game, Side, Turn};

/// Sanmill claims a draw after 200 quiet turns at the latest. So it is never shown a longer stretch
/// than this, not even one that a shot has ended.
const MOST_QUIET_TURNS_SHOWN: usize = 160;

pub struct UciClient {
    pub options: Vec<(String, String)>,
    pub go: String,
    pub seed_option: Option<String>,
    pub is_sanmill: bool,
}

fn crash(reason: String) -> Forfeit {
    Forfeit::because(Ending::Crash, reason)
}

/// Sends a command, and waits for the reply that `accept` makes something of.
fn ask<T>(
    program: &mut Conversation,
    command: &str,
    patience: Duration,
    mut accept: impl FnMut(&str, Reply) -> Option<T>,
) -> Result<T, Forfeit> {
    program.send(command.to_owned());
    program.hear(&format!(" `{command}`"), patience, |line| match Reply::parse(line) {
        Reply::Error => Some(Err(crash(format!("reported {}", quoted(line))))),
        reply => accept(line, reply).map(Ok),
    })
}

fn await_ready(program: &mut Conversation) -> Result<(), Forfeit> {
    let patience = program.deadline.max(START_UP);
    ask(program, "isready", patience, |_, reply| (reply == Reply::ReadyOk).then_some(()))
}

impl Client for UciClient {
    fn greet(&mut self, program: &mut Conversation) -> Result<(), Forfeit> {
        const MOST_OPTIONS: usize = 10_000;
        let mut listed = Vec::new();
        ask(program, "uci", program.deadline.max(START_UP), |line, reply| {
            listed.extend(ListedOption::parse(line).filter(|_| listed.len() < MOST_OPTIONS));
            (reply == Reply::UciOk).then_some(())
        })?;
        let refused = |why| crash(format!("refuses its options: {why}"));
        if let Some(name) = &mut self.seed_option {
            *name = check_option(&listed, name, "1").map_err(refused)?.into();
        }
        for (name, value) in &self.options {
            let name = check_option(&listed, name, value).map_err(refused)?;
            program.send(format!("setoption name {name} value {value}"));
        }
        await_ready(program)
    }

    fn begin_game(&mut self, program: &mut Conversation, dice: &mut Dice) -> Result<(), Forfeit> {
        if let Some(name) = &self.seed_option {
            program.send(format!("setoption name {name} value {}", 1 + dice.below(1 << 30)));
        }
        program.send("ucinewgame".into());
        await_ready(program)
    }

    fn implied_turn(&self, game: &Game) -> Option<Turn> {
        game.rules().must_pass(game.position()).then_some(Turn::PASS)
    }

    fn ask(&mut self, program: &mut Conversation, question: Question) -> Result<Answer, Forfeit> {
        let Question { game, mut time, .. } = question;
        let no_turn = |text: &str| {
            let reason = format!("answered {}, which is no turn", quoted(text));
            Forfeit::because(Ending::IllegalMove, reason)
        };
        let (began, mut answer) =
            (Instant::now(), Answer { turn: Turn::NULL, nodes: 0, remarks: Remarks::default() });
        let text = self.best_move(program, game, time, &mut answer)?;
        answer.turn = text.parse().map_err(|_| no_turn(&text))?;
        if game.awaits_shot(answer.turn) {
            time.iter_mut().for_each(|time| time.own = time.own.saturating_sub(began.elapsed()));
            let text = self.best_move(program, game, time, &mut answer)?;
            let victim = text.strip_prefix('x').and_then(|point| point.parse().ok());
            answer.turn = answer.turn.shooting(victim.ok_or_else(|| no_turn(&text))?);
        }
        Ok(answer)
    }
}

impl UciClient {
    /// The move, or the shot of the move that the answer has so far.
    fn best_move(
        &self,
        program: &mut Conversation,
        game: &Game,
        time: Option<TimeLeft>,
        answer: &mut Answer,
    ) -> Result<String, Forfeit> {
        let mut stretches = game.turns().split(|turn| !turn.is_quiet());
        let is_too_long = self.is_sanmill && stretches.any(|it| it.len() > MOST_QUIET_TURNS_SHOWN);
        let shown = is_too_long.then_some(game.recent().len().min(MOST_QUIET_TURNS_SHOWN));
        program.send(position_command(
            game,
            shown,
            Some(answer.turn).filter(|&it| it != Turn::NULL),
        ));
        let (go, mut nodes, mut score) =
            (self.go(game.position().side_to_move(), time), None, None);
        let text = ask(program, &go, program.patience(time), |line, reply| {
            (nodes, score) =
                (number_after(line, "nodes").or(nodes), number_after(line, "cp").or(score));
            reply.into_best_move()
        })?;
        answer.nodes = answer.nodes.wrapping_add(nodes.unwrap_or_default() as u64);
        answer.remarks.score = answer.remarks.score.or(score);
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

    fn go(&self, side: Side, time: Option<TimeLeft>) -> String {
        let limits = match time {
            None => String::new(),
            // Left to itself, it spends 100 ms on a turn whatever its clock says.
            Some(time) if self.is_sanmill => {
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
        itertools::join(["go", &limits, &self.go].into_iter().filter(|part| !part.is_empty()), " ")
    }
}
