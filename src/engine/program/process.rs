//! A child process that can neither hang its parent nor outlive it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use process_wrap::std::{self as wrap, ChildWrapper, CommandWrap};

use crate::base::stopwatch::Stopwatch;

/// Longer lines are taken in pieces, so that no output can fill the memory.
const LONGEST_LINE: u64 = 1 << 16;
/// How long the last words of a program that has ended may take to arrive.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// Each pipe has a thread of its own, because any of them can block for ever.
pub struct Process {
    child: Box<dyn ChildWrapper>,
    input: Option<Sender<String>>,
    lines: Receiver<String>,
    /// Nothing is sent on it. It hangs up when standard error has been read to its end.
    errors_read: Receiver<()>,
    /// It ended before anything was said, and so only started what speaks. `None` until then.
    is_launcher: Option<bool>,
}

pub enum Heard {
    Line(String),
    Nothing,
    Ended,
}

fn each_line(pipe: impl Read, mut visit: impl FnMut(String) -> bool) {
    let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
    while (&mut pipe).take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0)
        && visit(String::from_utf8_lossy(&line).into_owned())
    {
        line.clear();
    }
}

impl Process {
    pub fn start(
        mut command: Command,
        on_error: impl Fn(&str) + Send + 'static,
    ) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = in_a_group(command).spawn()?;
        let pipes = child.stdin().take().zip(child.stdout().take()).zip(child.stderr().take());
        let ((mut stdin, stdout), stderr) = pipes.expect("all are piped");
        let ((input, to_send), (heard, lines), (is_reading, errors_read)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(64), mpsc::channel());
        std::thread::spawn(move || {
            to_send.iter().try_for_each(|line| stdin.write_all((line + "\n").as_bytes()))
        });
        std::thread::spawn(move || each_line(stdout, |line| heard.send(line).is_ok()));
        std::thread::spawn(move || {
            each_line(stderr, |line| {
                on_error(&line);
                true
            });
            drop(is_reading);
        });
        Ok(Self { child, input: Some(input), lines, errors_read, is_launcher: None })
    }

    pub fn send(&self, line: String) {
        let _a_dead_process_shows_in_its_silence = self.input.as_ref().map(|it| it.send(line));
    }

    /// Waits no longer than `time` for a line.
    pub fn listen(&mut self, time: Duration) -> Heard {
        match self.lines.recv_timeout(time) {
            Ok(line) => {
                self.is_launcher = self.is_launcher.or_else(|| Some(self.ended_well().is_some()));
                Heard::Line(line)
            }
            Err(RecvTimeoutError::Disconnected) => Heard::Ended,
            Err(RecvTimeoutError::Timeout) if time.is_zero() => Heard::Nothing,
            // A child of its own may be holding the pipe open.
            Err(RecvTimeoutError::Timeout) => match (self.ended_well(), self.is_launcher) {
                (None, _) | (Some(true), None | Some(true)) => Heard::Nothing,
                (Some(_), _) => {
                    let _its_children_may_have_ended = self.child.start_kill();
                    self.lines.recv_timeout(LAST_WORDS).map_or(Heard::Ended, Heard::Line)
                }
            },
        }
    }

    /// Keeps it from working for a while, as a slower machine would. Windows has no signal for that.
    pub fn hold_up(&self, time: Duration) {
        #[cfg(unix)]
        let _it_may_have_ended = self.child.signal(signal_hook::consts::SIGSTOP);
        std::thread::sleep(time);
        #[cfg(unix)]
        let _it_may_have_ended = self.child.signal(signal_hook::consts::SIGCONT);
    }

    /// Closes its input, gives it so long to end by itself, and kills whatever is left of it. It gives
    /// the first line that was still to come.
    pub fn end(mut self, patience: Duration) -> Option<String> {
        const GLANCE: Duration = Duration::from_millis(1);
        self.input = None;
        let (watch, mut first) = (Stopwatch::start(), None);
        while watch.elapsed() < patience {
            match self.listen(GLANCE) {
                Heard::Ended if self.ended_well().is_some() => break,
                Heard::Ended => std::thread::sleep(GLANCE),
                Heard::Line(line) => first = first.or(Some(line)),
                Heard::Nothing => {}
            }
        }
        let _it_may_have_ended = (self.child.start_kill(), self.child.wait());
        let _its_last_words_are_awaited = self.errors_read.recv_timeout(LAST_WORDS);
        first
    }

    /// `None` while it runs.
    fn ended_well(&mut self) -> Option<bool> {
        self.child.try_wait().map_or(Some(false), |status| status.map(|it| it.success()))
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
