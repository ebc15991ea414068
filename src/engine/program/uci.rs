//! A program that speaks Sanmill's dialect of UCI.

use std::ops::RangeInclusive;
use std::time::Duration;

use itertools::Itertools;

use super::conversation::Conversation;
use super::player::{Answer, Client, Prompt};
use crate::base::dice::Dice;
use crate::base::error::Error;
use crate::base::input::{plain_key, quoted};
use crate::base::stopwatch::Stopwatch;
use crate::engine::uci::{
    ListedOption, Reply, SearchInfo, find_option, option_key, position_command,
};
use crate::engine::{Forfeit, Remarks, TimeLeft};
use crate::game::{Ending, Game, Side, Turn};

/// A seed is a number from 1 to this, where its option allows.
const MOST_SEED: u32 = 1 << 30;

/// An option's name and value.
type Setting = (String, String);

#[derive(Default)]
pub struct UciClient {
    pub options: Vec<Setting>,
    pub go: String,
    pub seed_option: Option<String>,
    /// For Sanmill, how many of a game's last turns it can be told of, where that is not all.
    pub turns_to_show: Option<fn(&Game) -> Option<usize>>,
    pub is_sanmill: bool,
    /// Its `info` is as Sanmill's: scores are first's and not the mover's, a mate may have either sign
    /// or be only a forced move, and nodes are those of the last depth alone.
    pub has_sanmills_info: bool,
    /// It has said `readyok` since its last `bestmove`, so that no spare one can be on its way.
    pub is_ready: bool,
    /// The options as the program lists them.
    pub listed: Vec<ListedOption>,
    /// The options that it is yet to be told have changed.
    pub changes: Vec<Setting>,
}

fn refused(why: Error) -> Forfeit {
    Forfeit::new(format!("refuses its options: {why}"))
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
        self.has_sanmills_info = self.is_sanmill;
        ask(program, "uci", program.start_up_patience(), |line, reply| {
            match line.split_whitespace().collect_vec()[..] {
                ["id", "name", "TGF", "Mill", ..] | ["id", "name", "Sanmill", ..] => {
                    self.has_sanmills_info = true
                }
                ["id", "name", "millstat", ..] => self.has_sanmills_info = false,
                _ => {}
            }
            listed.extend(ListedOption::parse(line).filter(|_| listed.len() < MOST_OPTIONS));
            (reply == Reply::UciOk).then_some(())
        })?;
        self.listed = listed;
        self.seed_option()?;
        self.changes.clear();
        self.set_options(program, &self.options)?;
        await_ready(program)
    }

    fn begin_game(&mut self, program: &mut Conversation, dice: &mut Dice) -> Result<(), Forfeit> {
        let changes = std::mem::take(&mut self.changes);
        self.set_options(program, &changes)?;
        if let Some(option) = self.seed_option()? {
            let seed = seed_within(option.range(), dice);
            self.set_options(program, &[(option.name.clone(), seed.to_string())])?;
        }
        program.send("ucinewgame".into());
        self.is_ready = true;
        await_ready(program)
    }

    fn change_option(&mut self, key: &str, value: &str) -> bool {
        let place = self.options.iter().rposition(|(name, _)| plain_key(name) == plain_key(key));
        let Some(place) = place else { return false };
        self.options[place].1 = value.into();
        self.changes.push(self.options[place].clone());
        true
    }

    fn default_of(&self, key: &str) -> Option<String> {
        let set = self.options.iter().rfind(|(name, _)| option_key(name) == option_key(key));
        let announced = || Some(find_option(&self.listed, key).ok()?.default()?.to_owned());
        set.map(|(_, value)| value.clone()).or_else(announced)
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
        let watch = Stopwatch::start();
        let mut answer = Answer { turn: Turn::NULL, nodes: 0, remarks: Remarks::default() };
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

    fn farewell(&self) -> Option<&'static str> {
        Some("quit")
    }
}

fn seed_within(range: RangeInclusive<i64>, dice: &mut Dice) -> i64 {
    let least = 1.min(*range.end()).max(*range.start());
    let count = range.end().saturating_sub(least).saturating_add(1).clamp(1, MOST_SEED.into());
    least + i64::from(dice.below(count as u32))
}

impl UciClient {
    fn seed_option(&self) -> Result<Option<&ListedOption>, Forfeit> {
        let Some(name) = &self.seed_option else { return Ok(None) };
        find_option(&self.listed, name).map(Some).map_err(refused)
    }

    fn set_options(&self, program: &Conversation, options: &[Setting]) -> Result<(), Forfeit> {
        let command = |(name, value): &Setting| find_option(&self.listed, name)?.command(value);
        let commands: Vec<_> = options.iter().map(command).try_collect().map_err(refused)?;
        commands.into_iter().flatten().for_each(|command| program.send(command));
        Ok(())
    }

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
        let shown = self.turns_to_show.and_then(|count| count(game));
        let begun = Some(answer.turn).filter(|&turn| turn != Turn::NULL);
        program.send(position_command(game, shown, begun));
        let (side, mut info) = (game.position().side_to_move(), SearchInfo::default());
        let text = ask(program, &self.go(side, time), program.patience(time), |line, reply| {
            info.read(line);
            reply.into_best_move()
        })?;
        if self.has_sanmills_info {
            let for_mover = |score: f64| if side == Side::Second { 0.0 - score } else { score };
            (info.score, info.nodes) = (info.score.filter(|_| !info.is_mate).map(for_mover), 0);
        }
        answer.nodes = answer.nodes.wrapping_add(info.nodes);
        // The score of a turn is that of its move, which has seen the shot coming.
        if answer.turn == Turn::NULL || !self.has_sanmills_info {
            answer.remarks.score = answer.remarks.score.or(info.score);
        }
        if !["draw", "none", "(none)"].contains(&&*text) {
            return Ok(text);
        }
        let (turns, variant) = (game.turns().len(), game.variant());
        let reason = format!(
            "answered `{text}` after {turns} turns, but by our rules the game goes on. So it plays \
             by other rules: give it options that match {variant}"
        );
        Err(Forfeit::wrong(Ending::RulesDiffer, reason))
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
