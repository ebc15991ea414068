//! How much one visitor may ask of the server. docs/playing.md states each of these.

use std::time::{Duration, Instant};

use crate::base::error::{Result, bad_input};
use crate::render::table::printable;

/// Fewer where the system lets it have few files open.
pub const MOST_CONNECTIONS: usize = 900;
pub const MOST_MESSAGE_BYTES: usize = 2048;
/// A connection that has not sent a whole request by then is closed.
pub const LONGEST_REQUEST: Duration = Duration::from_secs(10);
pub const LONGEST_NAME: usize = 30;
pub const LONGEST_CHAT_LINE: usize = 200;
pub const CHAT_LINES_KEPT: usize = 50;
/// Idle games against the computer.
pub const MOST_SET_ASIDE: usize = 1000;
pub const FAREWELLS_KEPT: usize = 2000;
/// On one connection.
pub const MESSAGES: Quota = Quota { most: 100, seconds: 5 };
/// From one address, which a whole class may share.
pub const WRONG_CODES: Quota = Quota { most: 20, seconds: 60 };

#[derive(Clone, Copy)]
pub struct Quota {
    pub most: u32,
    pub seconds: u64,
}

/// What has been used of a quota in its current period.
pub struct RateLimit {
    quota: Quota,
    since: Instant,
    used: u32,
}

impl RateLimit {
    pub fn new(quota: Quota) -> Self {
        Self { quota, since: Instant::now(), used: 0 }
    }

    pub fn is_lapsed(&self) -> bool {
        self.since.elapsed() >= Duration::from_secs(self.quota.seconds)
    }

    pub fn is_spent(&self) -> bool {
        self.used >= self.quota.most && !self.is_lapsed()
    }

    pub fn spend(&mut self) {
        if self.is_lapsed() {
            *self = Self::new(self.quota);
        }
        self.used += 1;
    }
}

/// A visitor's text on one line, if it is short enough.
pub fn short_text(text: &str, what: &str, longest: usize) -> Result<String> {
    match printable(text).trim() {
        text if text.chars().count() > longest => {
            Err(bad_input!("{what} may have at most {longest} characters"))
        }
        text => Ok(text.to_owned()),
    }
}
