//! Ctrl-C, and the other requests to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{SigId, flag, low_level};

use super::terminal::ExitStatus;
use crate::base::disk::{IS_ENDING, IS_TIDY, discard_and_exit};
use crate::engine::Resources;

const STATUS: i32 = ExitStatus::Interrupted as i32;
/// A signal's handler may not delete files, so a thread looks this often whether one has come.
const GLANCE: Duration = Duration::from_millis(50);
/// Work that cannot be halted gets so long to finish.
const GRACE: Duration = Duration::from_secs(3);

/// It ends the process, unless a command has asked to be halted instead.
pub struct Interrupt {
    /// The handlers that end it.
    endings: Vec<SigId>,
    was_heard: Arc<AtomicBool>,
}

impl Interrupt {
    /// From now on, a request to stop leaves no part of an unfinished file behind.
    pub fn listen() -> anyhow::Result<Self> {
        let was_heard = Arc::<AtomicBool>::default();
        let mut endings = Vec::new();
        for signal in TERM_SIGNALS.iter().copied().chain(hang_up()) {
            endings.push(flag::register(signal, IS_ENDING.clone())?);
            endings.push(flag::register_conditional_shutdown(signal, STATUS, IS_TIDY.clone())?);
            flag::register(signal, Arc::clone(&was_heard))?;
        }
        let watched = Arc::clone(&was_heard);
        std::thread::spawn(move || {
            while !watched.load(Ordering::SeqCst) {
                std::thread::sleep(GLANCE);
            }
            if !IS_ENDING.load(Ordering::SeqCst) {
                std::thread::sleep(GRACE);
            }
            discard_and_exit(STATUS)
        });
        Ok(Self { endings, was_heard })
    }

    /// Resources that an interrupt halts.
    pub fn resources(&self) -> anyhow::Result<Resources> {
        let resources = Resources::from_environment()?.halted_by(Arc::clone(&self.was_heard));
        for &ending in &self.endings {
            low_level::unregister(ending);
        }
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
