//! A game with people in it: what they type, and what they are told.

use itertools::Itertools;

use super::saved_games::SavedGame;
use crate::base::dice::{Dice, Key};
use crate::base::error::{Result, bad_input};
use crate::base::input::{quoted, unknown};
use crate::engine::{Engine, PlayerName, take_turn};
use crate::game::{Game, Outcome, Side, Turn, parse_turns};
use crate::render::board::{LEGEND, Scene, piece_letter};

#[derive(Clone, Copy, PartialEq)]
enum Request {
    Hint,
    Undo,
    Turns,
    Board,
    Rules,
    Help,
    Resign,
    Quit,
}

const COMMANDS: [(&str, Request); 13] = [
    ("hint", Request::Hint),
    ("undo", Request::Undo),
    ("turns", Request::Turns),
    ("moves", Request::Turns),
    ("list", Request::Turns),
    ("legal", Request::Turns),
    ("board", Request::Board),
    ("rules", Request::Rules),
    ("help", Request::Help),
    ("?", Request::Help),
    ("resign", Request::Resign),
    ("quit", Request::Quit),
    ("exit", Request::Quit),
];

const HELP: &str = "Type a turn: d2 places a piece, d2-d3 moves one, and d2xg7 shoots too.\n\
                    Or type hint, undo, turns (all legal ones), board, rules, help, resign or quit.";

pub struct Seat {
    pub name: String,
    /// `None` for a person.
    pub engine: Option<Box<dyn Engine>>,
}

pub struct Dialogue {
    pub game: Game,
    players: [Seat; 2],
    adviser: Box<dyn Engine>,
    key: Key,
    /// A move that has made a mill, while the player chooses what to shoot.
    mill: Option<Turn>,
    hints: u32,
    undos: u32,
}

impl Dialogue {
    pub fn new(game: Game, players: [Seat; 2], adviser: Box<dyn Engine>, seed: u64) -> Self {
        Self { game, players, adviser, key: Key::new(seed, "play"), mill: None, hints: 0, undos: 0 }
    }

    pub fn introduction(&self) -> String {
        let [first, second] = [Side::First, Side::Second].map(|side| self.name(side));
        let title = self.game.variant().title();
        format!("{title}: {first} against {second}.\n{HELP}\n{LEGEND}\n\n{}", self.board())
    }

    /// What to ask, or `None` if an engine is to move, or a person sits a turn out.
    pub fn prompt(&self) -> Option<String> {
        let side = self.game.position().side_to_move();
        let is_asked = self.players[side as usize].engine.is_none() && !self.game.sits_out();
        is_asked.then(|| match self.mill {
            Some(turn) => {
                format!("{turn} makes a mill. Shoot which piece? ({}) > ", self.victims())
            }
            None => format!("Turn {}, {} > ", self.game.turns().len() + 1, self.name(side)),
        })
    }

    pub fn play_unasked(&mut self) -> String {
        let (side, mut dice) = (self.game.position().side_to_move(), self.dice());
        if self.game.sits_out() {
            self.game.play_legal(Turn::PASS);
            return format!("{} plays again, so {} passes.\n", self.name(!side), self.name(side));
        }
        let engine = self.players[side as usize].engine.as_mut().expect("it is an engine's turn");
        match take_turn(engine.as_mut(), &mut self.game, &mut dice) {
            None => self.after_turn(),
            Some(why) if self.game.outcome() == Some(Outcome::ABANDONED) => {
                format!("{} {why}\n", self.name(side))
            }
            Some(forfeit) => format!("{} forfeits: {forfeit}\n", self.name(side)),
        }
    }

    /// The answer to a line from the person who is to move, or `None` if they leave.
    pub fn answer(&mut self, line: &str) -> Option<String> {
        let line = line.trim().to_lowercase();
        let command = COMMANDS.iter().find(|(name, _)| *name == line).map(|entry| entry.1);
        Some(match command {
            _ if line.is_empty() => String::new(),
            Some(Request::Quit) => return None,
            Some(Request::Resign) => {
                self.game.end_early(Outcome::resigned_by(self.game.position().side_to_move()));
                String::new()
            }
            Some(Request::Hint) => self.hint(),
            Some(Request::Undo) => self.undo(),
            Some(Request::Turns) => textwrap::fill(&self.choices().join(" "), 78) + "\n",
            Some(Request::Board) => self.board(),
            Some(Request::Rules) => self.game.variant().rules_as_text(),
            Some(Request::Help) => format!("{HELP}\n{LEGEND}\n"),
            None => self.play(&line).unwrap_or_else(|objection| format!("{objection}\n")),
        })
    }

    /// Who won and why, once the game is over.
    pub fn verdict(&self) -> Option<String> {
        let outcome = self.game.outcome()?;
        let winner = match outcome.winner {
            Some(side) => format!("{} wins", self.name(side)),
            None if outcome.is_abandoned() => "No result".into(),
            None => "A draw".into(),
        };
        let turns = self.game.turns().len();
        let plural = if turns == 1 { "" } else { "s" };
        Some(format!("{winner} after {turns} turn{plural}: {}.", outcome.reason()))
    }

    /// The game so far, as abandoned unless it is over.
    pub fn entry(&self) -> SavedGame {
        let mut game = self.game.clone();
        game.break_off();
        let players = self.players.each_ref().map(|seat| seat.name.clone());
        SavedGame { game, players, hints: self.hints, undos: self.undos, hurried: 0 }
    }

    fn play(&mut self, line: &str) -> Result<String> {
        let turn = match self.mill {
            Some(turn) if line.trim_start_matches('x').trim().len() == 2 => {
                turn.shooting(line.trim_start_matches('x').parse()?)
            }
            _ => read_turn(line)?,
        };
        if self.game.awaits_shot(turn) {
            self.mill = Some(turn);
            return Ok(String::new());
        }
        self.game.play(turn)?;
        self.mill = None;
        Ok(self.after_turn())
    }

    fn hint(&mut self) -> String {
        self.hints += 1;
        match self.adviser.choose(&self.game, &mut self.key.stream(u64::MAX)) {
            Ok(turn) => format!("Hint: {turn}\n"),
            Err(forfeit) => format!("No hint: {forfeit}\n"),
        }
    }

    /// Takes back the move that waits for its shot, or else all since a person's last turn.
    fn undo(&mut self) -> String {
        if let Some(turn) = self.mill.take() {
            return format!("{turn} is taken back.\n");
        }
        let starter = self.game.start().side_to_move() as usize;
        let is_a_persons = |&index: &usize| {
            self.players[(starter + index) % 2].engine.is_none()
                && !self.game.after(index).sits_out()
        };
        let Some(kept) = (0..self.game.turns().len()).rfind(is_a_persons) else {
            return "There is no turn to take back.\n".into();
        };
        let taken = self.game.turns()[kept..].iter().join(" ");
        (self.game, self.undos) = (self.game.after(kept), self.undos + 1);
        format!("Taken back: {taken}\n\n{}", self.board())
    }

    fn choices(&self) -> Vec<String> {
        let turns =
            self.mill.map_or_else(|| self.game.legal_turns(), |turn| self.game.turns_of_move(turn));
        turns.iter().map(Turn::to_string).collect()
    }

    fn victims(&self) -> String {
        let victims = self.game.rules().victims(self.game.position()).iter();
        victims.map(|point| point.to_string()).sorted().join(" ")
    }

    fn after_turn(&self) -> String {
        let mover = self.name(!self.game.position().side_to_move());
        let played = self.game.turns().last().map(|turn| format!("\n{mover} plays {turn}.\n\n"));
        played.unwrap_or_default() + &self.board()
    }

    fn board(&self) -> String {
        Scene::of(&self.game).text() + "\n"
    }

    fn name(&self, side: Side) -> String {
        let name = PlayerName::new(&self.players[side as usize].name);
        format!("{} ({})", name.familiar(), piece_letter(side))
    }

    /// A stream for each turn, so that after an undo the same turn gets the same answer.
    fn dice(&self) -> Dice {
        self.key.stream(self.game.turns().len() as u64)
    }
}

/// A turn as people type it, also `d2 d3` and `d2d3`.
fn read_turn(line: &str) -> Result<Turn> {
    if line.chars().all(char::is_alphabetic) && line.parse::<Turn>().is_err() {
        let commands = COMMANDS.iter().unique_by(|(_, request)| *request as u8);
        return Err(unknown("command", line, commands.map(|(name, _)| *name)));
    }
    let mut text = line.replace(' ', "");
    if text.is_ascii() && text.len() >= 4 && !text[2..].starts_with(['-', 'x']) {
        text.insert(2, '-');
    }
    match parse_turns(&text).or_else(|_| parse_turns(line))?[..] {
        [turn] => Ok(turn),
        _ => Err(bad_input!("{} is not one turn, such as d2, d2-d3 or d2xg7", quoted(line))),
    }
}
