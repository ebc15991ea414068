//! The talk with a program, from its start to its end, and the record of it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::launch::Launch;
use super::process::{Heard, Process};
use crate::base::stopwatch::Stopwatch;
use crate::engine::common::clock::TimeLeft;
use crate::engine::common::player::{Failing, Forfeit};
use crate::engine::common::resources::Resources;
use crate::game::Ending;

/// How often a wait looks up to see whether the run was halted.
const GLANCE: Duration = Duration::from_millis(20);
const BETWEEN_HOLD_UPS: Duration = Duration::from_millis(2);
/// Starting up may take this long at least, however short the time for a turn.
const START_UP: Duration = Duration::from_secs(10);
/// How long a program gets to save its work and end. After Ctrl-C it gets half of that.
const GOODBYE: Duration = Duration::from_secs(2);

pub struct Conversation {
    pub launch: Launch,
    /// How long an answer may take where there is no clock.
    deadline: Duration,
    process: Option<Process>,
    /// What the last process still had to say when it was ended.
    pub parting_line: Option<String>,
    transcript: Arc<Mutex<Transcript>>,
    resources: Resources,
}

fn lock(transcript: &Mutex<Transcript>) -> MutexGuard<'_, Transcript> {
    transcript.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Conversation {
    pub fn new(launch: Launch, deadline: Duration, resources: &Resources) -> Self {
        let (process, parting_line, transcript) = Default::default();
        Self { launch, deadline, process, parting_line, transcript, resources: resources.clone() }
    }

    /// How long an answer may take.
    pub fn patience(&self, time: Option<TimeLeft>) -> Duration {
        time.map_or(self.deadline, |time| time.own + time.margin)
    }

    /// How long getting ready may take, whatever the clock says.
    pub fn start_up_patience(&self) -> Duration {
        self.deadline.max(START_UP)
    }

    pub fn is_running(&self) -> bool {
        self.process.is_some()
    }

    pub fn start(&mut self) -> Result<(), Forfeit> {
        let (command, transcript) = (self.launch.command(), Arc::clone(&self.transcript));
        let name = command.get_program().display().to_string();
        let content = self.launch.content.clone();
        let started = Process::start(command, move |line| {
            content.hear(line).inspect(|line| lock(&transcript).add(ERROR, line));
        });
        let failed = |cause| Forfeit::new(format!("cannot be started: {name}: {cause}"));
        started.map(|process| self.process = Some(process)).map_err(failed)
    }

    pub fn send(&self, line: String) {
        lock(&self.transcript).add(SENT, &line);
        self.process.as_ref().inspect(|process| process.send(line));
    }

    /// Waits for the line that `accept` makes something of. `question` is what a message calls it.
    /// With no patience at all, it still takes a line that has come already.
    pub fn hear<T>(
        &mut self,
        question: &str,
        patience: Duration,
        mut accept: impl FnMut(&str) -> Option<Result<T, Forfeit>>,
    ) -> Result<T, Forfeit> {
        let process = self.process.as_mut().expect("it has been started");
        let watch = Stopwatch::start();
        let glance = if self.resources.holds_programs_up { BETWEEN_HOLD_UPS } else { GLANCE };
        loop {
            match process.listen(glance.min(patience.saturating_sub(watch.elapsed()))) {
                Heard::Line(line) => {
                    lock(&self.transcript).add(HEARD, &line);
                    if let Some(answer) = accept(&line) {
                        return answer;
                    }
                }
                Heard::Ended => {
                    return Err(Forfeit::new(format!("ended without answering{question}")));
                }
                Heard::Nothing if self.resources.holds_programs_up => process.hold_up(2 * glance),
                Heard::Nothing => {}
            }
            if watch.elapsed() >= patience || self.resources.is_halted() {
                let reason = format!("did not answer{question} within {} ms", patience.as_millis());
                return Err(Forfeit::because(Ending::Timeout, reason));
            }
        }
    }

    /// Says `farewell` if there is one, and ends the program.
    pub fn end(&mut self, farewell: Option<&str>) {
        farewell.filter(|_| self.is_running()).inspect(|&line| self.send(line.into()));
        let patience = if self.resources.is_halted() { GOODBYE / 2 } else { GOODBYE };
        self.parting_line = self.process.take().and_then(|process| process.end(patience));
    }

    /// Ends the program, and adds to the reason where it ran and the last lines of its standard error.
    pub fn fail(&mut self, mut forfeit: Forfeit, farewell: Option<&str>) -> Forfeit {
        let is_hanging = forfeit.ending == Ending::Timeout && !self.resources.is_halted();
        if let Some(process) = self.process.take_if(|_| is_hanging) {
            process.end(Duration::ZERO);
        }
        self.end(farewell);
        if forfeit.failing == Failing::NoAnswer && forfeit.ending != Ending::Timeout {
            forfeit.reason += &format!(". It ran in {}", self.launch.folder.display());
        }
        forfeit.reason.extend(lock(&self.transcript).errors.iter().flat_map(|line| ["\n", line]));
        forfeit
    }

    /// Forgets all that was said so far.
    pub fn take_transcript(&self) -> Transcript {
        std::mem::take(&mut lock(&self.transcript))
    }
}

const MOST_BYTES: usize = 1 << 16;
const LONGEST_LINE: usize = 4000;
/// So many last lines of standard error go into a message.
const LINES_SHOWN: usize = 8;

const SENT: &str = "> ";
const HEARD: &str = "< ";
const ERROR: &str = "! ";

/// The end of what a program said and was told.
#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<String>,
    bytes: usize,
    is_cut: bool,
    /// The last lines of its standard error.
    errors: VecDeque<String>,
}

impl Transcript {
    pub fn add(&mut self, mark: &str, line: &str) {
        let line = line[..line.floor_char_boundary(LONGEST_LINE)].trim_end();
        if mark == ERROR && !line.is_empty() {
            self.errors.push_back(line[..line.floor_char_boundary(300)].to_owned());
            self.errors.drain(..self.errors.len().saturating_sub(LINES_SHOWN));
        }
        self.bytes += mark.len() + line.len() + 1;
        self.lines.push_back([mark, line, "\n"].concat());
        while self.bytes > MOST_BYTES {
            self.bytes -= self.lines.pop_front().map_or(0, |line| line.len());
            self.is_cut = true;
        }
    }

    pub fn into_text(self) -> String {
        let notice = self.is_cut.then(|| "# The lines before these are left out.\n".to_owned());
        notice.into_iter().chain(self.lines).collect()
    }
}
