//! The server's loop. A thread of its own reads the commands, so that they reach a search.

use std::io::{self, BufRead, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, mpsc};
use std::time::Duration;

use super::server::Server;

/// A script that sends all its commands at once gets the answers to short searches whole and in
/// order, because `isready` and `quit` wait this long for them.
const BEFORE_READY: Duration = Duration::from_millis(100);
const BEFORE_QUIT: Duration = Duration::from_millis(500);

/// What the two threads share.
struct Session {
    state: Mutex<SessionState>,
    changed: Condvar,
    /// The flag of the server's resources.
    halted: Arc<AtomicBool>,
}

/// Commands are numbered from 0, as `stop` may be read before its own search has begun.
#[derive(Default)]
struct SessionState {
    answered: u64,
    is_searching: bool,
    /// The searches that are to stop.
    stopped: Vec<u64>,
    is_quitting: bool,
}

impl SessionState {
    fn is_stopped(&self) -> bool {
        self.is_quitting || self.stopped.contains(&self.answered)
    }
}

fn is_go(line: &str) -> bool {
    line.split_whitespace().next() == Some("go")
}

fn is_endless(line: &str) -> bool {
    is_go(line) && line.split_whitespace().any(|word| word == "infinite")
}

fn say(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

/// Answers standard input until `quit` or its end. `halted` is the flag of the server's resources.
pub fn serve(mut server: Server, halted: &Arc<AtomicBool>) -> io::Result<()> {
    let ((state, changed), (sender, commands)) = (Default::default(), mpsc::channel::<String>());
    let session = Arc::new(Session { state, changed, halted: Arc::clone(halted) });
    let for_reader = Arc::clone(&session);
    std::thread::spawn(move || for_reader.read_commands(&sender));
    for line in commands {
        session.change(|state| state.is_searching = is_go(&line));
        let answer = server.answer(&line);
        if is_endless(&line) {
            drop(session.changed.wait_while(session.lock(), |state| !state.is_stopped()));
        }
        say(&answer)?;
        session.change(|state| {
            (state.answered, state.is_searching) = (state.answered + 1, false);
            state.stopped.retain(|&number| number >= state.answered);
        });
    }
    Ok(())
}

impl Session {
    fn lock(&self) -> MutexGuard<'_, SessionState> {
        self.state.lock().expect("no thread panics with the lock")
    }

    fn change(&self, change: impl FnOnce(&mut SessionState)) {
        let mut state = self.lock();
        change(&mut state);
        self.halted.store(state.is_stopped(), Ordering::Relaxed);
        self.changed.notify_all();
    }

    /// Waits no longer than `time` for so many commands to be answered.
    fn await_answers(&self, count: u64, time: Duration) {
        drop(self.changed.wait_timeout_while(self.lock(), time, |state| state.answered < count));
    }

    /// At the end of the input, a search that will end by itself is left to.
    fn read_commands(&self, sender: &mpsc::Sender<String>) {
        let (mut sent, mut last_go, mut is_in_endless) = (0, None, false);
        let stop = |search: Option<u64>| self.change(|state| state.stopped.extend(search));
        for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
            match String::from_utf8_lossy(&line).trim() {
                "" => {}
                "isready" => {
                    self.await_answers(sent, BEFORE_READY * u32::from(!is_in_endless));
                    let is_busy = |it: &mut SessionState| it.answered < sent && !it.is_searching;
                    drop(self.changed.wait_while(self.lock(), is_busy));
                    let _the_server_will_find_it_closed = say("readyok\n");
                }
                "quit" => {
                    self.await_answers(sent, BEFORE_QUIT * u32::from(!is_in_endless));
                    return self.change(|state| state.is_quitting = true);
                }
                line => {
                    stop(last_go.filter(|_| is_in_endless || line == "stop"));
                    (last_go, is_in_endless) =
                        (is_go(line).then_some(sent).or(last_go), is_endless(line));
                    sent += u64::from(sender.send(line.into()).is_ok());
                }
            }
        }
        stop(last_go.filter(|_| is_in_endless));
    }
}
