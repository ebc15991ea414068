//! Standard output and error, and the exit status.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, BufRead, BufWriter, IsTerminal, Read, Write};
use std::sync::OnceLock;

use crate::experiment::results::Severity;
use crate::render::table::{Format, Table, printable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExitStatus {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    GateClosed = 3,
    Interrupted = 130,
}

pub type CommandResult = anyhow::Result<ExitStatus>;

/// Writes a line to standard error, which may well be closed.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn say_all(label: &str, messages: impl IntoIterator<Item = impl Display>) {
    for message in messages {
        say(format_args!("{label}: {}", printable(&message.to_string())));
    }
}

pub fn say_caveats(lines: impl IntoIterator<Item = (Severity, String)>) {
    for (severity, line) in lines {
        say_all(if severity == Severity::Note { "note" } else { "warning" }, [line]);
    }
}

/// Writes results to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> CommandResult {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out).and_then(|()| out.flush())?;
    Ok(ExitStatus::Done)
}

/// Prompts for a line. `None` at the end of the input.
pub fn ask(prompt: &str) -> anyhow::Result<Option<String>> {
    const LONGEST: u64 = 4096;
    print(|to| to.write_all(prompt.as_bytes()))?;
    let mut bytes = Vec::new();
    io::stdin().lock().take(LONGEST).read_until(b'\n', &mut bytes)?;
    let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
    // A terminal has shown what was typed, and its line end.
    if bytes.is_empty() || !io::stdin().is_terminal() {
        print(|to| writeln!(to, "{}", printable(&line)))?;
    }
    Ok((!bytes.is_empty()).then_some(line))
}

pub fn print_table(table: Table, format: Format) -> CommandResult {
    print(|to| table.write(format, to))
}

/// A seed for where nothing is measured, and games should differ from one time to the next.
pub fn fresh_seed() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0)
}

/// The command line. Under Python it is not that of the process.
pub static WORDS: OnceLock<Vec<OsString>> = OnceLock::new();
