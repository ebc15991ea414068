//! Time that stands still while the process is suspended, so that Ctrl-Z costs no engine its game.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A thread looks at the time this often.
const BEAT: Duration = Duration::from_millis(25);
/// So if nobody has looked for this long, the whole process has stood still.
const PAUSE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub struct Stopwatch(Duration);

impl Stopwatch {
    pub fn start() -> Self {
        Self(running_time())
    }

    pub fn elapsed(self) -> Duration {
        running_time() - self.0
    }
}

fn running_time() -> Duration {
    static LAST_LOOK: LazyLock<Mutex<(Instant, Duration)>> = LazyLock::new(|| {
        std::thread::spawn(|| {
            loop {
                std::thread::sleep(BEAT);
                running_time();
            }
        });
        Mutex::new((Instant::now(), Duration::ZERO))
    });
    let (last, total) = &mut *LAST_LOOK.lock().unwrap_or_else(PoisonError::into_inner);
    let now = Instant::now();
    let step = now - std::mem::replace(last, now);
    *total += if step < PAUSE { step } else { Duration::ZERO };
    *total
}
