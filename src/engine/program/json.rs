//! The protocol of JSON lines: one request for each turn, and one answer.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::conversation::Conversation;
use super::player::{Answer, Client, Prompt};
use super::spare_lines::SpareLines;
use crate::base::dice::Dice;
use crate::base::input::{plain_key, quoted};
use crate::engine::{Forfeit, Remarks, TimeLeft};
use crate::game::{Ending, Game, write_turns};

pub struct JsonClient {
    options: Map<String, Value>,
    spare_lines: SpareLines,
}

#[derive(Serialize)]
struct TurnRequest<'a> {
    variant: String,
    position: String,
    history: Vec<&'a str>,
    turns: Vec<&'a str>,
    seed: u64,
    options: &'a Map<String, Value>,
    /// Where the history starts, if that is not the empty board.
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_left: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opponent_time_left: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    increment: Option<f64>,
}

#[derive(Deserialize)]
struct TurnAnswer {
    turn: String,
    score: Option<f64>,
    nodes: Option<f64>,
}

impl JsonClient {
    pub fn new(options: &[(String, String)]) -> Self {
        let options = options.iter().map(|(key, text)| (key.clone(), typed(text))).collect();
        Self { options, spare_lines: SpareLines::default() }
    }

    fn request(&self, game: &Game, time: Option<TimeLeft>, dice: &mut Dice) -> String {
        let [history, turns] = [game.turns(), &game.legal_turns()].map(|turns| {
            let mut text = String::new();
            write_turns(turns, &mut text);
            text
        });
        let seconds = |part: fn(TimeLeft) -> Duration| {
            time.map(|time| part(time).as_millis() as f64 / 1000.0)
        };
        let request = TurnRequest {
            variant: game.variant().to_string(),
            position: game.position().to_string(),
            history: history.split_ascii_whitespace().collect(),
            turns: turns.split_ascii_whitespace().collect(),
            // JavaScript's numbers hold 53 bits.
            seed: u64::from(dice.below(1 << 26)) << 27 | u64::from(dice.below(1 << 27)),
            options: &self.options,
            start: game.set_up_position().map(|start| start.to_string()),
            time_left: seconds(|time| time.own),
            opponent_time_left: seconds(|time| time.opponent),
            increment: seconds(|time| time.increment),
        };
        serde_json::to_string(&request).expect("a request is plain data")
    }
}

impl Client for JsonClient {
    fn greet(&mut self, _: &mut Conversation) -> Result<(), Forfeit> {
        self.spare_lines.begin_process();
        Ok(())
    }

    fn change_option(&mut self, key: &str, value: &str) -> bool {
        let option = self.options.iter_mut().find(|(name, _)| plain_key(name) == plain_key(key));
        option.map(|(_, old)| *old = typed(value)).is_some()
    }

    fn ask(&mut self, program: &mut Conversation, prompt: Prompt) -> Result<Answer, Forfeit> {
        let Prompt { game, time, dice } = prompt;
        // With no handshake, starting up cannot be told from the first answer.
        let is_untimed = !self.spare_lines.has_answered();
        let start_up = program.start_up_patience() * u32::from(is_untimed);
        let request = self.request(game, time, dice);
        let patience = program.patience(time).max(start_up);
        let (line, uncharged) = self.spare_lines.exchange(program, request, patience)?;
        let TurnAnswer { turn, score, nodes } = parse(&line)?;
        Ok(Answer {
            turn: turn.trim().parse().map_err(Forfeit::illegal)?,
            nodes: nodes.unwrap_or_default() as u64,
            remarks: Remarks { score, uncharged, is_untimed },
        })
    }

    fn has_spare_lines(&mut self, program: &mut Conversation) -> bool {
        let has_answer_left = program.parting_line.take().is_some_and(|line| parse(&line).is_ok());
        self.spare_lines.after_game(program, has_answer_left)
    }
}

fn typed(text: &str) -> Value {
    let plain = text.parse().ok().filter(|value: &Value| value.is_number() || value.is_boolean());
    plain.unwrap_or_else(|| text.into())
}

fn parse(line: &str) -> Result<TurnAnswer, Forfeit> {
    serde_json::from_str(line.trim_start_matches('\u{feff}')).map_err(|cause| {
        let hint = "An answer is one line such as {\"turn\": \"d2\"}, and anything else belongs on standard error";
        Forfeit::because(Ending::IllegalMove, format!("answered {}: {cause}. {hint}", quoted(line)))
    })
}
