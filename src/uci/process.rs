//! A child process that can neither hang its parent nor outlive it.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::protocol::Reply;
use crate::engine::{Forfeit, Resources};
use crate::game::Ending;
use crate::input::quoted;

/// Longer lines are taken in pieces, so that no output can fill the memory.
const LONGEST_LINE: u64 = 1 << 16;
/// How often a wait looks up to see whether the run was halted.
const GLANCE: Duration = Duration::from_millis(20);

/// Each pipe has a thread of its own, because either can block for ever.
pub struct Process {
    child: Child,
    commands: Sender<String>,
    lines: Receiver<String>,
    resources: Resources,
}

impl Process {
    pub fn spawn(program: &Path, args: &[String], resources: &Resources) -> Result<Self, Forfeit> {
        let mut command = Command::new(program);
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // In a group of its own, Ctrl-C does not pass for its crash, and its children die with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let unstartable = |cause| {
            Forfeit::because(
                Ending::Crash,
                format!("cannot be started: {}: {cause}", program.display()),
            )
        };
        let mut child = command.spawn().map_err(unstartable)?;

        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((commands, to_send), (heard, lines)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(64));
        std::thread::spawn(move || {
            to_send.iter().try_for_each(|line| input.write_all((line + "\n").as_bytes()))
        });
        std::thread::spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while (&mut output)
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line)
                .is_ok_and(|bytes| bytes > 0)
                && heard.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
            {
                line.clear();
            }
        });
        Ok(Self { child, commands, lines, resources: resources.clone() })
    }

    pub fn send(&self, command: String) {
        let _a_dead_process_shows_in_its_silence = self.commands.send(command);
    }

    /// Sends a command, and waits for the reply that `accept` makes something of.
    pub fn ask<T>(
        &self,
        command: &str,
        patience: Duration,
        accept: impl Fn(Reply) -> Option<T>,
    ) -> Result<T, Forfeit> {
        self.send(command.to_owned());
        let began = Instant::now();
        while began.elapsed() < patience && !self.resources.is_halted() {
            let line = match self.lines.recv_timeout(GLANCE) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Forfeit::because(
                        Ending::Crash,
                        format!("ended without answering `{command}`"),
                    ));
                }
            };
            if Reply::parse(&line) == Reply::Error {
                return Err(Forfeit::because(Ending::Crash, format!("reported {}", quoted(&line))));
            }
            if let Some(answer) = accept(Reply::parse(&line)) {
                return Ok(answer);
            }
        }
        Err(Forfeit::because(
            Ending::Timeout,
            format!("did not answer `{command}` within {} ms", patience.as_millis()),
        ))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = (self.child.kill(), self.child.wait());
    }
}
