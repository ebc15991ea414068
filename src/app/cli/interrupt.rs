//! Ctrl-C, and the other requests to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use super::terminal::ExitStatus;
use crate::engine::Resources;

/// It ends the process, unless a command has asked to be halted instead.
pub struct Interrupt {
    ends_process: Arc<AtomicBool>,
    was_heard: Arc<AtomicBool>,
}

impl Interrupt {
    pub fn listen() -> anyhow::Result<Self> {
        let (ends_process, was_heard) = (Arc::new(AtomicBool::new(true)), Arc::default());
        for signal in TERM_SIGNALS.iter().copied().chain(hang_up()) {
            flag::register_conditional_shutdown(
                signal,
                ExitStatus::Interrupted as i32,
                Arc::clone(&ends_process),
            )?;
            flag::register(signal, Arc::clone(&was_heard))?;
        }
        Ok(Self { ends_process, was_heard })
    }

    /// Resources that an interrupt halts. Work that cannot be halted gets a moment to finish.
    pub fn resources(&self) -> anyhow::Result<Resources> {
        const GRACE: Duration = Duration::from_secs(3);
        let resources = Resources::from_environment()?.halted_by(Arc::clone(&self.was_heard));
        self.ends_process.store(false, Ordering::Relaxed);
        let was_heard = Arc::clone(&self.was_heard);
        std::thread::spawn(move || {
            while !was_heard.load(Ordering::Relaxed) {
                std::thread::sleep(GRACE / 30);
            }
            std::thread::sleep(GRACE);
            std::process::exit(ExitStatus::Interrupted as i32)
        });
        Ok(resources)
    }
}

/// The signal of a closed terminal, unless `nohup` has asked to ignore it.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    use std::io::{IsTerminal, stderr};

    use signal_hook::consts::SIGHUP;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    // Only Linux tells. Elsewhere it shows in that `nohup` never leaves a terminal to write to.
    let is_ignored =
        ignored.map_or(!stderr().is_terminal(), |signals| signals >> (SIGHUP - 1) & 1 == 1);
    (!is_ignored).then_some(SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}
