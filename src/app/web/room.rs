//! Two seats, who sits in them and the game between them, with no thought for connections or files.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::computer::{ComputerTurn, Level};
use super::limits::{CHAT_LINES_KEPT, LONGEST_CHAT_LINE, short_text};
use super::occupant::{Occupant, Person};
use crate::app::play::{SavedGame, names_of};
use crate::base::error::{Result, bad_input};
use crate::game::{Ending, Game, Outcome, Side, Turn, Variant};

pub const COLOURS: [&str; 2] = ["dark", "light"];

pub struct Room {
    /// `None` against the computer.
    pub code: Option<String>,
    /// Whoever made the room has the first.
    pub seats: [Occupant; 2],
    pub game: Game,
    /// A move that has made a mill, while its shot is yet to be chosen.
    pub begun: Option<Turn>,
    pub round: u32,
    pub chat: VecDeque<ChatLine>,
    /// The computer's last search ran out of time.
    pub is_hurried: bool,
    /// Why it is closed.
    pub closure: Option<String>,
    pub last_used: Instant,
    /// The side of the first seat.
    opener: Side,
    /// How many of the computer's searches in this game ran out of time.
    hurried: u32,
    undos: u32,
    /// The seat of the player who was away for so long that the other ended this game.
    absentee: Option<usize>,
    is_searching: bool,
    is_logged: bool,
}

pub struct ChatLine {
    pub number: u64,
    pub seat: usize,
    pub text: String,
}

impl Room {
    pub fn new(variant: Variant, seats: [Occupant; 2], opener: Side) -> Self {
        Self {
            code: None,
            seats,
            game: Game::new(variant),
            begun: None,
            round: 0,
            chat: VecDeque::new(),
            is_hurried: false,
            closure: None,
            last_used: Instant::now(),
            opener,
            hurried: 0,
            undos: 0,
            absentee: None,
            is_searching: false,
            is_logged: false,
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

    pub fn name_of(&self, seat: usize) -> &str {
        names_of(self.seats.each_ref().map(|it| it.as_person()?.given_name.as_deref()))[seat]
    }

    /// Nobody else waits for such a game, so it can be taken up again at any time.
    pub fn is_on_against_the_computer(&self) -> bool {
        self.check_is_against_the_computer().and(self.check_is_on()).is_ok()
    }

    /// How the game has ended, as it is said to the player in a seat.
    pub fn outcome_for(&self, seat: usize) -> Option<String> {
        let outcome = self.game.outcome()?;
        let reason = outcome.reason_naming(COLOURS);
        Some(match (outcome.winner, outcome.ending) {
            (Some(winner), _) if winner == self.side_of(seat) => format!("you win: {reason}"),
            (Some(_), Ending::Resign) => "you lose, as you have resigned".into(),
            (Some(_), Ending::TwoPieces) => "you lose: you are down to two pieces".into(),
            (Some(_), Ending::Blocked) => "you lose: you cannot move".into(),
            (Some(_), _) => format!("you lose: {reason}"),
            (None, _) if self.absentee == Some(seat) => {
                "your friend ended the game, as you were away".into()
            }
            (None, Ending::Abandoned) => reason,
            (None, _) => format!("a draw: {reason}"),
        })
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

    /// `number` counts the turns of the board that the turn was chosen on.
    fn check_is_due(&self, seat: usize, turn: Turn, number: usize) -> Result<()> {
        self.check_may_move(seat)?;
        match number == self.game.turns().len() {
            true => Ok(()),
            false => Err(bad_input!("the board has changed since you chose {turn}")),
        }
    }

    /// Keeps a move that makes a mill until its shot is chosen, or with `None` takes it back.
    pub fn begin(&mut self, seat: usize, turn: Option<Turn>, number: usize) -> Result<()> {
        self.check_is_due(seat, turn.unwrap_or(Turn::PASS), number)?;
        if let Some(turn) = turn.filter(|&turn| !self.game.awaits_shot(turn)) {
            return Err(bad_input!("{turn} makes no mill that shoots"));
        }
        self.begun = turn;
        Ok(())
    }

    pub fn play(&mut self, seat: usize, turn: Turn, number: usize) -> Result<()> {
        self.check_is_due(seat, turn, number)?;
        let (rules, position) = (self.game.rules(), self.game.position());
        if !rules.allows(position, turn) {
            let colour = COLOURS[position.side_to_move() as usize];
            let objection = rules.objection(position, turn, colour);
            return Err(bad_input!("that is not allowed: {objection}"));
        }
        self.advance(turn);
        Ok(())
    }

    /// Nobody is made to ask for a pass.
    fn advance(&mut self, turn: Turn) {
        self.game.play_legal(turn);
        self.game.play_passes();
        self.begun = None;
    }

    fn check_is_against_the_computer(&self) -> Result<()> {
        match self.seats[1] {
            Occupant::Computer(_) => Ok(()),
            _ => Err(bad_input!("that can be done only against the computer")),
        }
    }

    /// How many turns came before the person's last.
    pub fn turns_before_undo(&self) -> Result<usize> {
        self.check_is_against_the_computer().and(self.check_is_on())?;
        let is_own = |(index, turn): (usize, &Turn)| {
            Side::of_turn(index) == self.opener && *turn != Turn::PASS
        };
        let kept = self.game.turns().iter().enumerate().rposition(is_own);
        kept.ok_or_else(|| bad_input!("there is no turn to take back"))
    }

    /// Takes back a move that waits for its shot, or else the person's last turn and all that the
    /// computer has played since.
    pub fn undo(&mut self) -> Result<()> {
        let kept = self.turns_before_undo()?;
        if self.begun.take().is_none() {
            self.game = self.game.after(kept);
            (self.is_hurried, self.undos) = (false, self.undos + 1);
        }
        Ok(())
    }

    /// The first half of a new game against the computer. It is saved before `start_afresh`.
    pub fn give_up_on_the_computer(&mut self) -> Result<()> {
        self.check_is_against_the_computer().map(|()| self.game.break_off())
    }

    pub fn start_afresh(&mut self) {
        (self.game, self.begun) = (Game::new(*self.game.variant()), None);
        (self.round, self.is_logged, self.absentee) = (self.round + 1, false, None);
        (self.is_hurried, self.hurried, self.undos) = (false, 0, 0);
    }

    /// Tells whether somebody has just been found to be away for too long.
    pub fn mark_the_overdue(&mut self, patience: Duration) -> bool {
        let mark = |seat: &mut Occupant| match seat {
            Occupant::Person(person)
                if person.away_since.is_some_and(|it| it.elapsed() >= patience) =>
            {
                !std::mem::replace(&mut person.is_overdue, true)
            }
            _ => false,
        };
        self.seats.each_mut().map(mark).contains(&true)
    }

    /// Nobody wins, as the board does not say who would have.
    pub fn stop_waiting(&mut self, seat: usize) -> Result<()> {
        self.check_is_on()?;
        if !self.seats[1 - seat].as_person().is_some_and(|other| other.is_overdue) {
            return Err(bad_input!("the other player has not been away for long enough"));
        }
        self.game.break_off();
        self.absentee = Some(1 - seat);
        Ok(())
    }

    pub fn resign(&mut self, seat: usize) -> Result<()> {
        self.check_is_on().map(|()| self.game.end_early(Outcome::resigned_by(self.side_of(seat))))
    }

    /// The chat opens only once both seats are taken, so that the code never leads to it.
    pub fn say(&mut self, seat: usize, text: &str) -> Result<()> {
        if self.people().filter(|person| !person.has_left).count() < 2 {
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
            self.opener = !self.opener;
            self.start_afresh();
        }
        Ok(())
    }

    pub fn leave(&mut self, seat: usize) {
        self.person(seat).has_left = true;
        self.game.break_off();
        if self.people().all(|person| person.has_left) {
            self.close("everybody has left");
        }
    }

    pub fn close(&mut self, why: &str) {
        self.game.break_off();
        self.closure.get_or_insert_with(|| why.into());
    }

    /// Why the player in a seat no longer has it. One who has left needs no telling.
    pub fn farewell(&self, seat: usize) -> Option<String> {
        if self.seats[seat].as_person()?.has_left {
            return Some(String::new());
        }
        let closed = format!("your table was closed, as {}", self.closure.as_ref()?);
        let has_own_end =
            self.absentee == Some(seat) || self.game.outcome() != Some(Outcome::ABANDONED);
        let has_friend_left = self.people().any(|person| person.has_left);
        Some(match self.outcome_for(seat) {
            Some(outcome) if has_own_end => format!("{outcome}. Later {closed}"),
            _ if has_friend_left => format!("your friend left the game. Later {closed}"),
            _ => closed,
        })
    }

    /// What the computer is to think about, unless it is thinking already.
    pub fn start_search(&mut self) -> Option<(Level, Game)> {
        let level = self.computer_to_move().filter(|_| !self.is_searching)?;
        self.is_searching = true;
        Some((level, self.game.clone()))
    }

    /// Meanwhile a turn may have been taken back, or another game begun.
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
            Occupant::Person(_) => self.name_of(self.seat_of(side)).into(),
            Occupant::Computer(level) => level.spec().to_string(),
        };
        let players = [Side::First, Side::Second].map(name);
        let Self { undos, hurried, .. } = *self;
        let entry = SavedGame { game: self.game.clone(), players, hints: 0, undos, hurried };
        entry.is_worth_keeping().then_some(entry)
    }
}
