//! A child process that can neither hang its parent nor outlive it.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use process_wrap::std::{self as wrap, ChildWrapper, CommandWrap};

use super::transcript::{ERROR, HEARD, SENT, Transcript};
use crate::engine::{Forfeit, Resources, TimeLeft};
use crate::game::Ending;

/// Longer lines are taken in pieces, so that no output can fill the memory.
const LONGEST_LINE: u64 = 1 << 16;
/// How often a wait looks up to see whether the run was halted.
const GLANCE: Duration = Duration::from_millis(20);
/// How long a program that has failed gets to finish its last words.
const LAST_WORDS: Duration = Duration::from_millis(500);
/// Starting up may take this long at least, however short the time for a turn.
pub const START_UP: Duration = Duration::from_secs(10);

/// Each pipe has a thread of its own, because any of them can block for ever.
struct Process {
    child: Box<dyn ChildWrapper>,
    commands: Sender<String>,
    lines: Receiver<String>,
    /// Nothing is sent on it. It hangs up when standard error has been read to its end.
    errors_read: Receiver<()>,
}

/// How a program is started. No shell reads it.
pub struct Launch {
    pub words: Vec<OsString>,
    pub env: Vec<(String, String)>,
}

/// The talk with a program.
pub struct Conversation {
    launch: Launch,
    /// How long an answer may take where there is no clock.
    pub deadline: Duration,
    process: Option<Process>,
    transcript: Arc<Mutex<Transcript>>,
    resources: Resources,
}

fn lock(transcript: &Mutex<Transcript>) -> MutexGuard<'_, Transcript> {
    transcript.lock().unwrap_or_else(PoisonError::into_inner)
}

fn each_line(pipe: impl Read, mut visit: impl FnMut(String) -> bool) {
    let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
    while (&mut pipe).take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0)
        && visit(String::from_utf8_lossy(&line).into_owned())
    {
        line.clear();
    }
}

impl Conversation {
    pub fn new(launch: Launch, deadline: Duration, resources: &Resources) -> Self {
        Self {
            launch,
            deadline,
            process: None,
            transcript: Arc::default(),
            resources: resources.clone(),
        }
    }

    /// How long an answer may take.
    pub fn patience(&self, time: Option<TimeLeft>) -> Duration {
        time.map_or(self.deadline, |time| time.own)
    }

    pub fn is_running(&self) -> bool {
        self.process.is_some()
    }

    pub fn start(&mut self) -> Result<(), Forfeit> {
        let mut command = Command::new(&self.launch.words[0]);
        command.args(&self.launch.words[1..]).envs(self.launch.env.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = in_a_group(command).spawn().map_err(|cause| {
            let reason = format!("cannot be started: {}: {cause}", self.launch.words[0].display());
            Forfeit::because(Ending::Crash, reason)
        })?;
        let pipes = child.stdin().take().zip(child.stdout().take()).zip(child.stderr().take());
        let ((mut input, output), errors) = pipes.expect("all are piped");
        let ((commands, to_send), (heard, lines)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(64));
        let ((is_reading, errors_read), transcript) =
            (mpsc::channel(), Arc::clone(&self.transcript));
        std::thread::spawn(move || {
            to_send.iter().try_for_each(|line| input.write_all((line + "\n").as_bytes()))
        });
        std::thread::spawn(move || each_line(output, |line| heard.send(line).is_ok()));
        std::thread::spawn(move || {
            each_line(errors, |line| {
                lock(&transcript).add(ERROR, &line);
                true
            });
            drop(is_reading);
        });
        self.process = Some(Process { child, commands, lines, errors_read });
        Ok(())
    }

    pub fn send(&self, line: String) {
        lock(&self.transcript).add(SENT, &line);
        let _a_dead_process_shows_in_its_silence =
            self.process.as_ref().map(|it| it.commands.send(line));
    }

    /// Waits for the line that `accept` makes something of. `question` is what a message calls it.
    pub fn hear<T>(
        &mut self,
        question: &str,
        patience: Duration,
        mut accept: impl FnMut(&str) -> Option<Result<T, Forfeit>>,
    ) -> Result<T, Forfeit> {
        let (process, began) =
            (self.process.as_mut().expect("it has been started"), Instant::now());
        while began.elapsed() < patience && !self.resources.is_halted() {
            let line = match process.lines.recv_timeout(GLANCE) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    let _its_last_words_are_awaited = process.errors_read.recv_timeout(LAST_WORDS);
                    return Err(Forfeit::because(
                        Ending::Crash,
                        format!("ended without answering{question}"),
                    ));
                }
            };
            lock(&self.transcript).add(HEARD, &line);
            if let Some(answer) = accept(&line) {
                return answer;
            }
        }
        Err(Forfeit::because(
            Ending::Timeout,
            format!("did not answer{question} within {} ms", patience.as_millis()),
        ))
    }

    /// Ends the program, and adds the last lines of its standard error to the reason.
    pub fn fail(&mut self, mut forfeit: Forfeit) -> Forfeit {
        if let Some(mut process) = self.process.take() {
            let _it_may_have_ended = process.child.start_kill();
            let _its_last_words_are_awaited = process.errors_read.recv_timeout(LAST_WORDS);
        }
        forfeit.reason.extend(lock(&self.transcript).last_errors().flat_map(|line| ["\n", line]));
        forfeit
    }

    /// Forgets all that was said so far.
    pub fn take_transcript(&self) -> Transcript {
        std::mem::take(&mut lock(&self.transcript))
    }
}

/// In a group of its own, Ctrl-C does not pass for its crash, and its children die with it.
fn in_a_group(command: Command) -> CommandWrap {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(wrap::ProcessGroup::leader());
    // The flag is CREATE_NEW_PROCESS_GROUP.
    #[cfg(windows)]
    command.wrap(wrap::CreationFlags(0x200)).wrap(wrap::KillOnDrop).wrap(wrap::JobObject);
    command
}

impl Drop for Process {
    fn drop(&mut self) {
        let _it_may_have_ended = (self.child.start_kill(), self.child.wait());
    }
}
