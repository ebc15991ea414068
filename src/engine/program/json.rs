//! The protocol of JSON lines: one request for each turn, and one answer.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::process::{Conversation, START_UP};
use crate::base::dice::Dice;
use crate::base::input::quoted;
use crate::engine::{Engine, Forfeit, Remarks, TimeLeft};
use crate::game::{Ending, Game, Turn, Variant, write_turns};

pub struct JsonClient {
    conversation: Conversation,
    variant: String,
    options: Map<String, Value>,
    time: Option<TimeLeft>,
    remarks: Remarks,
    nodes: u64,
}

#[derive(Serialize)]
struct TurnRequest<'a> {
    variant: &'a str,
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
    pub fn new(
        conversation: Conversation,
        options: &[(String, String)],
        variant: &Variant,
    ) -> Self {
        let typed = |(key, text): &(String, String)| {
            let plain =
                text.parse().ok().filter(|value: &Value| value.is_number() || value.is_boolean());
            (key.clone(), plain.unwrap_or_else(|| text.as_str().into()))
        };
        let options = options.iter().map(typed).collect();
        Self {
            conversation,
            variant: variant.to_string(),
            options,
            time: None,
            remarks: Remarks::default(),
            nodes: 0,
        }
    }

    fn request(&self, game: &Game, dice: &mut Dice) -> String {
        let [history, turns] = [game.turns(), &game.legal_turns()].map(|turns| {
            let mut text = String::new();
            write_turns(turns, &mut text);
            text
        });
        let seconds = |part: fn(TimeLeft) -> Duration| {
            self.time.map(|time| part(time).as_millis() as f64 / 1000.0)
        };
        let request = TurnRequest {
            variant: &self.variant,
            position: game.position().to_string(),
            history: history.split_ascii_whitespace().collect(),
            turns: turns.split_ascii_whitespace().collect(),
            // JavaScript's numbers hold 53 bits.
            seed: u64::from(dice.below(1 << 26)) << 27 | u64::from(dice.below(1 << 27)),
            options: &self.options,
            start: (game.start() != game.variant().start()).then(|| game.start().to_string()),
            time_left: seconds(|time| time.own),
            opponent_time_left: seconds(|time| time.opponent),
            increment: seconds(|time| time.increment),
        };
        serde_json::to_string(&request).expect("a request is plain data")
    }

    fn turn(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        let (began, is_new) = (Instant::now(), !self.conversation.is_running());
        let mut patience = self.time.map_or(self.conversation.deadline, |time| time.own);
        if is_new {
            self.conversation.start()?;
            patience = patience.max(START_UP);
        }
        self.conversation.send(self.request(game, dice));
        let answer = self
            .conversation
            .hear("", patience, |line| (!line.trim().is_empty()).then(|| parse(line)))?;
        // With no handshake, starting up cannot be told from the first answer.
        let start_up = if is_new { began.elapsed() } else { Duration::ZERO };
        self.remarks = Remarks { score: answer.score, start_up };
        self.nodes = self.nodes.wrapping_add(answer.nodes.unwrap_or_default() as u64);
        let turn = answer.turn.trim().parse().map_err(Forfeit::illegal)?;
        game.check(turn).map(|()| turn).map_err(Forfeit::illegal)
    }
}

fn parse(line: &str) -> Result<TurnAnswer, Forfeit> {
    serde_json::from_str(line.trim_start_matches('\u{feff}')).map_err(|cause| {
        let hint = "An answer is one line such as {\"turn\": \"d2\"}, and anything else belongs on standard error";
        Forfeit::because(Ending::IllegalMove, format!("answered {}: {cause}. {hint}", quoted(line)))
    })
}

impl Engine for JsonClient {
    fn new_game(&mut self) {
        self.conversation.take_transcript();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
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
