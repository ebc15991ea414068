//! Two seats and the game between them, with no thought for connections or files.

use std::collections::VecDeque;
use std::time::Instant;

use super::computer::{ComputerTurn, Level};
use super::limits::{CHAT_LINES_KEPT, LONGEST_CHAT_LINE, short_text};
use crate::app::play::SavedGame;
use crate::base::error::{Result, bad_input};
use crate::game::{Game, Outcome, Side, Turn, Variant};

pub const COLOURS: [&str; 2] = ["dark", "light"];

pub struct Room {
    /// `None` against the computer.
    pub code: Option<String>,
    /// Whoever made the room has the first.
    pub seats: [Occupant; 2],
    pub game: Game,
    pub round: u32,
    pub chat: VecDeque<ChatLine>,
    /// The computer's last search ran out of time.
    pub is_hurried: bool,
    pub is_closed: bool,
    pub last_used: Instant,
    /// The side of the first seat.
    opener: Side,
    /// How many of the computer's searches in this game ran out of time.
    hurried: u32,
    is_searching: bool,
    is_logged: bool,
}

pub enum Occupant {
    Nobody,
    Person(Person),
    Computer(Level),
}

#[derive(Default)]
pub struct Person {
    pub name: String,
    pub connections: u32,
    pub has_left: bool,
    pub wants_rematch: bool,
}

pub struct ChatLine {
    pub number: u64,
    pub seat: usize,
    pub text: String,
}

impl Occupant {
    pub fn person(name: String) -> Self {
        Self::Person(Person { name, ..Person::default() })
    }

    fn as_person(&self) -> Option<&Person> {
        if let Self::Person(person) = self { Some(person) } else { None }
    }
}

impl Room {
    pub fn new(variant: Variant, seats: [Occupant; 2], opener: Side) -> Self {
        let (code, round, chat, is_hurried, hurried, is_closed, is_searching, is_logged) =
            Default::default();
        let (game, last_used) = (Game::new(variant), Instant::now());
        Self {
            code,
            seats,
            game,
            round,
            chat,
            is_hurried,
            is_closed,
            last_used,
            opener,
            hurried,
            is_searching,
            is_logged,
        }
    }

    pub fn side_of(&self, seat: usize) -> Side {
        if seat == 0 { self.opener } else { !self.opener }
    }

    pub fn seat_of(&self, side: Side) -> usize {
        usize::from(side != self.opener)
    }

    pub fn person(&mut self, seat: usize) -> &mut Person {
        match &mut self.seats[seat] {
            Occupant::Person(person) => person,
            _ => unreachable!("only people have seats"),
        }
    }

    pub fn people(&self) -> impl Iterator<Item = &Person> {
        self.seats.iter().filter_map(Occupant::as_person)
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.seats[1], Occupant::Nobody)
    }

    fn check_is_on(&self) -> Result<()> {
        match self.game.outcome() {
            Some(_) => Err(bad_input!("the game is over")),
            None if self.is_waiting() => Err(bad_input!("nobody has joined yet")),
            None => Ok(()),
        }
    }

    pub fn check_may_move(&self, seat: usize) -> Result<()> {
        self.check_is_on()?;
        let is_mover = self.side_of(seat) == self.game.position().side_to_move();
        if is_mover { Ok(()) } else { Err(bad_input!("it is not your turn")) }
    }

    pub fn play(&mut self, seat: usize, turn: Turn, number: usize) -> Result<()> {
        self.check_may_move(seat)?;
        let (rules, position) = (self.game.rules(), self.game.position());
        if number != self.game.turns().len() {
            return Err(bad_input!("the board has changed since you chose {turn}"));
        }
        if !rules.allows(position, turn) {
            let colour = COLOURS[position.side_to_move() as usize];
            return Err(bad_input!(
                "that is not allowed: {}",
                rules.objection(position, turn, colour)
            ));
        }
        self.advance(turn);
        Ok(())
    }

    /// Nobody is made to ask for a pass.
    fn advance(&mut self, turn: Turn) {
        self.game.play_legal(turn);
        self.game.play_passes();
    }

    pub fn resign(&mut self, seat: usize) -> Result<()> {
        self.check_is_on().map(|()| self.game.end_early(Outcome::resigned_by(self.side_of(seat))))
    }

    /// The chat opens only once both seats are taken, so that the code never leads to it.
    pub fn say(&mut self, seat: usize, text: &str) -> Result<()> {
        if self.people().count() < 2 {
            return Err(bad_input!("there is nobody to talk to"));
        }
        let text = short_text(text, "a line of the chat", LONGEST_CHAT_LINE)?;
        if !text.is_empty() {
            let number = self.chat.back().map_or(0, |line| line.number + 1);
            self.chat.push_back(ChatLine { number, seat, text });
            self.chat.drain(..self.chat.len().saturating_sub(CHAT_LINES_KEPT));
        }
        Ok(())
    }

    pub fn ask_for_rematch(&mut self, seat: usize) -> Result<()> {
        if self.game.outcome().is_none() {
            return Err(bad_input!("the game is not over"));
        }
        if self.people().any(|person| person.has_left) {
            return Err(bad_input!("the other player has left"));
        }
        self.person(seat).wants_rematch = true;
        if self.people().all(|person| person.wants_rematch) {
            (0..self.people().count()).for_each(|seat| self.person(seat).wants_rematch = false);
            (self.game, self.opener) = (Game::new(*self.game.variant()), !self.opener);
            (self.round, self.is_logged) = (self.round + 1, false);
            (self.is_hurried, self.hurried) = (false, 0);
        }
        Ok(())
    }

    pub fn leave(&mut self, seat: usize) {
        self.person(seat).has_left = true;
        self.game.break_off();
        let is_deserted = self.people().all(|person| person.has_left);
        self.is_closed |= is_deserted;
    }

    pub fn close(&mut self) {
        self.game.break_off();
        self.is_closed = true;
    }

    /// What the computer is to think about, unless it is thinking already.
    pub fn start_search(&mut self) -> Option<(Level, Game)> {
        let level = self.computer_to_move().filter(|_| !self.is_searching)?;
        self.is_searching = true;
        Some((level, self.game.clone()))
    }

    /// The game may have been given up meanwhile, and another begun.
    pub fn finish_search(&mut self, searched: &Game, answer: ComputerTurn) {
        self.is_searching = false;
        if self.computer_to_move().is_some() && self.game.turns() == searched.turns() {
            self.is_hurried = answer.is_hurried;
            self.hurried += u32::from(answer.is_hurried);
            self.advance(answer.turn);
        }
    }

    fn computer_to_move(&self) -> Option<Level> {
        match self.seats[self.seat_of(self.game.position().side_to_move())] {
            Occupant::Computer(level) if self.game.outcome().is_none() => Some(level),
            _ => None,
        }
    }

    /// Gives each game once, when it has ended.
    pub fn take_entry(&mut self) -> Option<SavedGame> {
        if self.game.outcome().is_none() || std::mem::replace(&mut self.is_logged, true) {
            return None;
        }
        let name = |side| match &self.seats[self.seat_of(side)] {
            Occupant::Nobody => String::new(),
            Occupant::Person(person) => person.name.clone(),
            Occupant::Computer(level) => level.spec().to_string(),
        };
        let players = [Side::First, Side::Second].map(name);
        Some(SavedGame {
            game: self.game.clone(),
            players,
            hints: 0,
            undos: 0,
            hurried: self.hurried,
        })
        .filter(SavedGame::is_worth_keeping)
    }
}
