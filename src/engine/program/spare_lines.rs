//! Holding an answer to its request, in a protocol that numbers neither.
//!
//! What has come before a request is no answer to it, and is dropped. A spare line may also be
//! on its way, so this waits for one where that is likely, and ever less for a program that has none.
//! The game in which the first one is seen may have taken one for an answer, and is played again.

use std::time::Duration;

use super::conversation::Conversation;
use crate::base::stopwatch::Stopwatch;
use crate::engine::common::player::Forfeit;

/// The longest wait for a spare line.
const QUIET: Duration = Duration::from_millis(20);
/// The least wait for the true answer, after a line that repeats the one before.
const SECOND_THOUGHTS: Duration = Duration::from_millis(200);

/// All but `were_seen` is about one process.
#[derive(Default)]
pub struct SpareLines {
    were_seen: bool,
    /// It has given two requests in a row the same answer, and meant it.
    repeats_itself: bool,
    games: u32,
    answers: u64,
    last_answer: String,
    longest_thought: Duration,
}

fn next_line(program: &mut Conversation, patience: Duration) -> Result<String, Forfeit> {
    program.hear("", patience, |line| (!line.trim().is_empty()).then(|| Ok(line.to_owned())))
}

impl SpareLines {
    pub fn has_answered(&self) -> bool {
        self.answers > 0
    }

    pub fn begin_process(&mut self) {
        *self = Self { were_seen: self.were_seen, ..Self::default() };
    }

    /// Tells whether any were ever seen. A process that has ended may have had an answer left.
    pub fn after_game(&mut self, program: &mut Conversation, has_answer_left: bool) -> bool {
        if program.is_running() {
            self.games = self.games.saturating_add(1);
            self.drop_within(program, QUIET / self.games);
        }
        self.were_seen |= has_answer_left;
        self.were_seen
    }

    /// The answer to a request, and the time that went on making sure of it.
    pub fn exchange(
        &mut self,
        program: &mut Conversation,
        request: String,
        patience: Duration,
    ) -> Result<(String, Duration), Forfeit> {
        let watch = Stopwatch::start();
        if self.has_answered() {
            self.drop_within(program, QUIET * u32::from(self.were_seen || self.answers == 1));
        }
        let asked = watch.elapsed();
        program.send(request);
        let (mut line, mut thought) = (next_line(program, patience)?, watch.elapsed() - asked);
        while line == self.last_answer && !self.repeats_itself && thought < patience {
            match next_line(program, SECOND_THOUGHTS + 2 * self.longest_thought) {
                Ok(next) => (line, thought, self.were_seen) = (next, watch.elapsed() - asked, true),
                Err(_) if self.were_seen => break,
                Err(_) => self.repeats_itself = true,
            }
        }
        if self.has_answered() {
            self.longest_thought = self.longest_thought.max(thought);
        }
        self.answers += 1;
        self.last_answer.clone_from(&line);
        Ok((line, watch.elapsed() - thought))
    }

    fn drop_within(&mut self, program: &mut Conversation, time: Duration) {
        let watch = Stopwatch::start();
        while watch.elapsed() < time + QUIET
            && next_line(program, time.saturating_sub(watch.elapsed())).is_ok()
        {
            self.were_seen = true;
        }
    }
}
