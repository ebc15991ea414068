//! A program that speaks Sanmill's dialect of UCI.

use std::time::Duration;

use itertools::Itertools;

use super::conversation::Conversation;
use super::player::{Answer, Client, Prompt};
use crate::base::dice::Dice;
use crate::base::input::{plain_key, quoted};
use crate::base::stopwatch::Stopwatch;
use crate::engine::uci::{ListedOption, Reply, SearchInfo, check_option, position_command};
use crate::engine::{Forfeit, Remarks, TimeLeft};
use crate::game::{Ending, Game, Side, Turn};

/// Sanmill claims a draw after 200 quiet turns at the latest. So it is never shown a longer stretch
/// than this, not even one that a shot has ended.
const MOST_QUIET_TURNS_SHOWN: usize = 160;

#[derive(Default)]
pub struct UciClient {
    pub options: Vec<(String, String)>,
    pub go: String,
    pub seed_option: Option<String>,
    pub is_sanmill: bool,
    /// Its scores are first's, as Sanmill's are, and not the mover's.
    pub scores_for_first: bool,
    /// It has said `readyok` since its last `bestmove`, so that no spare one can be on its way.
    pub is_ready: bool,
    /// The options as the program lists them, in the order of ours.
    pub listed: Vec<ListedOption>,
    /// The commands that it is yet to be sent, for options that have changed.
    pub changes: Vec<String>,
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
        Reply::Error => Some(Err(Forfeit::new(format!("reported {}", quoted(line))))),
        reply => accept(line, reply).map(Ok),
    })
}

fn await_ready(program: &mut Conversation) -> Result<(), Forfeit> {
    let patience = program.start_up_patience();
    ask(program, "isready", patience, |_, reply| (reply == Reply::ReadyOk).then_some(()))
}

impl Client for UciClient {
    fn greet(&mut self, program: &mut Conversation) -> Result<(), Forfeit> {
        const MOST_OPTIONS: usize = 10_000;
        let mut listed = Vec::new();
        self.scores_for_first = self.is_sanmill;
        ask(program, "uci", program.start_up_patience(), |line, reply| {
            match line.split_whitespace().collect_vec()[..] {
                ["id", "name", "TGF", "Mill", ..] | ["id", "name", "Sanmill", ..] => {
                    self.scores_for_first = true
                }
                ["id", "name", "millstat", ..] => self.scores_for_first = false,
                _ => {}
            }
            listed.extend(ListedOption::parse(line).filter(|_| listed.len() < MOST_OPTIONS));
            (reply == Reply::UciOk).then_some(())
        })?;
        let refused = |why| Forfeit::new(format!("refuses its options: {why}"));
        if let Some(name) = &mut self.seed_option {
            *name = check_option(&listed, name, "1").map_err(refused)?.name.clone();
        }
        let check = |(name, value): &(String, String)| check_option(&listed, name, value).cloned();
        self.listed = self.options.iter().map(check).try_collect().map_err(refused)?;
        self.changes.clear();
        for (option, (_, value)) in self.listed.iter().zip(&self.options) {
            option.command(value).into_iter().for_each(|command| program.send(command));
        }
        await_ready(program)
    }

    fn begin_game(&mut self, program: &mut Conversation, dice: &mut Dice) -> Result<(), Forfeit> {
        self.changes.drain(..).for_each(|command| program.send(command));
        if let Some(name) = &self.seed_option {
            program.send(format!("setoption name {name} value {}", 1 + dice.below(1 << 30)));
        }
        program.send("ucinewgame".into());
        self.is_ready = true;
        await_ready(program)
    }

    fn change_option(&mut self, key: &str, value: &str) -> bool {
        let place = self.options.iter().rposition(|(name, _)| plain_key(name) == plain_key(key));
        let Some(place) = place else { return false };
        self.options[place].1 = value.into();
        self.changes.extend(self.listed.get(place).and_then(|option| option.command(value)));
        true
    }

    fn implied_turn(&self, game: &Game) -> Option<Turn> {
        game.rules().must_pass(game.position()).then_some(Turn::PASS)
    }

    fn ask(&mut self, program: &mut Conversation, prompt: Prompt) -> Result<Answer, Forfeit> {
        let Prompt { game, mut time, .. } = prompt;
        let no_turn = |text: &str| {
            let reason = format!("answered {}, which is no turn", quoted(text));
            Forfeit::wrong(Ending::IllegalMove, reason)
        };
        let (watch, mut answer) = (
            Stopwatch::start(),
            Answer { turn: Turn::NULL, nodes: 0, remarks: Remarks::default() },
        );
        let text = self.best_move(program, game, time, &mut answer)?;
        answer.turn = text.parse().map_err(|_| no_turn(&text))?;
        if game.awaits_shot(answer.turn) {
            time.iter_mut().for_each(|time| time.own = time.own.saturating_sub(watch.elapsed()));
            let text = self.best_move(program, game, time, &mut answer)?;
            let victim = text.strip_prefix('x').and_then(|point| point.parse().ok());
            answer.turn = answer.turn.shooting(victim.ok_or_else(|| no_turn(&text))?);
        }
        Ok(answer)
    }

    fn has_spare_lines(&mut self, _: &mut Conversation) -> bool {
        false
    }

    fn farewell(&self) -> Option<&'static str> {
        Some("quit")
    }
}

impl UciClient {
    /// The move, or the shot of the move that the answer has so far.
    fn best_move(
        &mut self,
        program: &mut Conversation,
        game: &Game,
        time: Option<TimeLeft>,
        answer: &mut Answer,
    ) -> Result<String, Forfeit> {
        if !std::mem::take(&mut self.is_ready) {
            await_ready(program)?;
        }
        let mut stretches = game.turns().split(|turn| !turn.is_quiet());
        let is_too_long = self.is_sanmill && stretches.any(|it| it.len() > MOST_QUIET_TURNS_SHOWN);
        let shown = is_too_long.then_some(game.recent().len().min(MOST_QUIET_TURNS_SHOWN));
        program.send(position_command(
            game,
            shown,
            Some(answer.turn).filter(|&it| it != Turn::NULL),
        ));
        let (side, mut info) = (game.position().side_to_move(), SearchInfo::default());
        let text = ask(program, &self.go(side, time), program.patience(time), |line, reply| {
            info.read(line);
            reply.into_best_move()
        })?;
        let is_reversed = self.scores_for_first && side == Side::Second;
        let score = info.score.map(|score| if is_reversed { 0.0 - score } else { score });
        answer.nodes = answer.nodes.wrapping_add(info.nodes);
        answer.remarks.score = answer.remarks.score.or(score);
        match &*text {
            "draw" | "none" | "(none)" => Err(Forfeit::wrong(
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
            Some(time) => {
                let mut clocks =
                    [(time.own, time.increment), (time.opponent, time.opponent_increment)];
                clocks.rotate_left(side as usize);
                let [(wtime, winc), (btime, binc)] =
                    clocks.map(|it| (it.0.as_millis(), it.1.as_millis()));
                format!("wtime {wtime} btime {btime} winc {winc} binc {binc}")
            }
        };
        itertools::join(["go", &limits, &self.go].into_iter().filter(|part| !part.is_empty()), " ")
    }
}
