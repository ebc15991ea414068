//! A game that people played, as a row of a games file.

use std::fmt;

use itertools::Itertools;

use crate::base::input::Named;
use crate::game::Game;
use crate::render::table::Value;
use crate::run::archive::clear_result;

/// The names of people who give none.
pub const PERSON: &str = "human";
pub const GUEST: &str = "guest";

pub struct SavedGame {
    pub game: Game,
    /// First's name, and second's.
    pub players: [String; 2],
    pub hints: u32,
    pub undos: u32,
    /// How many of the computer's turns the easiest level chose, as its time had run out.
    pub hurried: u32,
}

impl SavedGame {
    /// A game that was broken off before its first turn is not.
    pub fn is_worth_keeping(&self) -> bool {
        !self.game.turns().is_empty() || self.game.outcome().is_some_and(|it| !it.is_abandoned())
    }

    /// What belongs in a column of a games file.
    pub(super) fn column(&self, name: &str, number: u64) -> Value {
        let (game, outcome) = (&self.game, self.game.outcome());
        let players = self.players.each_ref().map(String::as_str);
        let decided = outcome.filter(|outcome| !outcome.is_abandoned());
        match name {
            "game" => number.into(),
            "variant" => game.variant().to_string().into(),
            "first" => players[0].into(),
            "second" => players[1].into(),
            "result" => decided.map(|outcome| clear_result(outcome.winner, players)).into(),
            "ending" => outcome.map(|outcome| outcome.ending.name()).into(),
            "turns" => game.turns().len().into(),
            "moves" => game.turns().iter().join(" ").into(),
            "hints" => self.hints.into(),
            "undos" => self.undos.into(),
            "hurried" => self.hurried.into(),
            "fen" => game.set_up_position().map(|start| start.to_string()).into(),
            _ => Value::Empty,
        }
    }
}

/// Enough to write the game down by hand, where it cannot be saved.
impl fmt::Display for SavedGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let columns = ["variant", "first", "second", "result", "ending", "fen", "moves"];
        let values = columns.map(|name| (name, self.column(name, 0).text().into_owned()));
        let given = values.iter().filter(|(_, value)| !value.is_empty());
        given.map(|(name, value)| format!("{name}: {value}")).format("; ").fmt(f)
    }
}
