//! The server's loop. A thread of its own reads the commands, so that `stop` reaches a search.

use std::io::{self, BufRead, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, mpsc};

use super::server::Server;

/// Searches are numbered from 1, as `stop` may be read before its own search has begun.
#[derive(Default)]
struct Searches {
    /// The one that has begun last, and those that are to stop.
    begun_and_stopped: Mutex<(u64, Vec<u64>)>,
    stop: Condvar,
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
    let (searches, (sender, commands)) = (Arc::new(Searches::default()), mpsc::channel());
    let (for_reader, flag) = (Arc::clone(&searches), Arc::clone(halted));
    std::thread::spawn(move || read_commands(&sender, &for_reader, &flag));
    let lock = || searches.begun_and_stopped.lock().expect("no thread panics with the lock");
    for line in commands {
        if is_go(&line) {
            let (begun, stopped) = &mut *lock();
            *begun += 1;
            stopped.retain(|number| number >= begun);
            halted.store(stopped.contains(begun), Ordering::Relaxed);
        }
        let answer = server.answer(&line);
        if is_endless(&line) {
            drop(searches.stop.wait_while(lock(), |(begun, stopped)| !stopped.contains(begun)));
        }
        say(&answer)?;
    }
    Ok(())
}

/// A search that will end by itself is left to, unless it is told to stop.
fn read_commands(sender: &mpsc::Sender<String>, searches: &Searches, halted: &AtomicBool) {
    let (mut count, mut is_in_endless) = (0, false);
    let lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
    for line in
        lines.map(|line| String::from_utf8_lossy(&line).trim().to_owned()).chain(["quit".into()])
    {
        if is_in_endless && ["isready", ""].contains(&&*line) {
            let _the_search_will_find_it_closed =
                say(if line.is_empty() { "" } else { "readyok\n" });
            continue;
        }
        if line == "stop" || is_in_endless {
            let (begun, stopped) =
                &mut *searches.begun_and_stopped.lock().expect("no thread panics with the lock");
            stopped.push(count);
            halted.fetch_or(*begun == count, Ordering::Relaxed);
            searches.stop.notify_all();
        }
        (count, is_in_endless) = (count + u64::from(is_go(&line)), is_endless(&line));
        if line == "quit" || sender.send(line).is_err() {
            return;
        }
    }
}
