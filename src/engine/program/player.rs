//! A program as an engine. It is started when it is first needed, and again whenever it has failed.

use super::conversation::Conversation;
use crate::base::dice::Dice;
use crate::base::stopwatch::Stopwatch;
use crate::engine::{Engine, Forfeit, Remarks, TimeLeft};
use crate::game::{Game, Turn};

/// What differs from one protocol to another.
pub trait Client {
    /// Speaks first to a program that has just started.
    fn greet(&mut self, program: &mut Conversation) -> Result<(), Forfeit>;

    fn begin_game(&mut self, _program: &mut Conversation, _dice: &mut Dice) -> Result<(), Forfeit> {
        Ok(())
    }

    /// Gives an option that it has another value, from the next game on. `false` if it cannot.
    fn change_option(&mut self, key: &str, value: &str) -> bool;

    /// What an option is unless it is set, if the program has said so in its greeting.
    fn default_of(&self, _key: &str) -> Option<String> {
        None
    }

    /// The turn that the program need not be asked for, if there is one.
    fn implied_turn(&self, _game: &Game) -> Option<Turn> {
        None
    }

    fn ask(&mut self, program: &mut Conversation, prompt: Prompt) -> Result<Answer, Forfeit>;

    /// Whether it has ever been found to write lines that could pass for answers. Asked after a game.
    fn has_spare_lines(&mut self, _program: &mut Conversation) -> bool {
        false
    }

    /// What it is told before its input is closed.
    fn farewell(&self) -> Option<&'static str> {
        None
    }
}

pub struct Prompt<'a> {
    pub game: &'a Game,
    pub time: Option<TimeLeft>,
    pub dice: &'a mut Dice,
}

pub struct Answer {
    pub turn: Turn,
    pub nodes: u64,
    pub remarks: Remarks,
}

pub struct ProgramPlayer {
    program: Conversation,
    client: Box<dyn Client>,
    is_new_game: bool,
    time: Option<TimeLeft>,
    remarks: Remarks,
    nodes: u64,
}

impl ProgramPlayer {
    pub fn new(program: Conversation, client: Box<dyn Client>) -> Self {
        let remarks = Remarks::default();
        Self { program, client, is_new_game: true, time: None, remarks, nodes: 0 }
    }

    /// Starts it to hear its greeting. One that fails has no defaults.
    pub fn defaults_of(mut self, keys: &[&str]) -> Vec<Option<String>> {
        let has_started = self.start().is_ok();
        keys.iter().map(|key| self.client.default_of(key).filter(|_| has_started)).collect()
    }

    fn start(&mut self) -> Result<(), Forfeit> {
        self.program.launch.content.check()?;
        self.program.start().and_then(|()| self.client.greet(&mut self.program))
    }

    fn turn(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        let watch = Stopwatch::start();
        if !self.program.is_running() {
            self.start()?;
        }
        if std::mem::take(&mut self.is_new_game) {
            self.client.begin_game(&mut self.program, dice)?;
        }
        let preparing = watch.elapsed();
        let Answer { turn, nodes, remarks } =
            self.client.ask(&mut self.program, Prompt { game, time: self.time, dice })?;
        self.remarks = Remarks { uncharged: preparing + remarks.uncharged, ..remarks };
        self.nodes = self.nodes.wrapping_add(nodes);
        game.check(turn).map(|()| turn).map_err(Forfeit::illegal)
    }

    /// Its files may have changed while it was reading them, and that may be why it has failed.
    fn checked_turn(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        let (is_new, turn) = (!self.program.is_running(), self.turn(game, dice));
        if is_new || turn.is_err() {
            let watch = Stopwatch::start();
            self.program.launch.content.check()?;
            self.remarks.uncharged += watch.elapsed();
        }
        self.program.launch.content.check_what_was_read().and(turn)
    }
}

impl Drop for ProgramPlayer {
    fn drop(&mut self) {
        self.program.end(self.client.farewell());
    }
}

impl Engine for ProgramPlayer {
    fn new_game(&mut self) {
        self.is_new_game = true;
        self.program.take_transcript();
    }

    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Turn, Forfeit> {
        self.remarks = Remarks::default();
        let turn = self.client.implied_turn(game).map_or_else(|| self.checked_turn(game, dice), Ok);
        turn.map_err(|forfeit| self.program.fail(forfeit, self.client.farewell()))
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

    fn end_game(&mut self, restarts: bool) -> bool {
        if restarts && self.program.is_running() {
            self.program.end(self.client.farewell());
        }
        self.client.has_spare_lines(&mut self.program)
    }

    fn take_settings(&mut self, settings: &[(String, String)]) -> bool {
        settings.iter().all(|(key, value)| self.client.change_option(key, value))
    }

    fn take_log(&mut self) -> String {
        self.program.take_transcript().into_text()
    }
}
