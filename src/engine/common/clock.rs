//! Time controls.

use std::fmt;
use std::num::NonZero;
use std::str::FromStr;
use std::time::Duration;

use crate::base::error::{Error, Result, bad_input};
use crate::base::input::{number, quoted};

/// The time that each side has for a game, and what each of its turns adds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub base: Duration,
    pub increment: Duration,
}

/// The clock as the side to move sees it.
#[derive(Clone, Copy, Default)]
pub struct TimeLeft {
    pub own: Duration,
    pub opponent: Duration,
    pub increment: Duration,
    pub opponent_increment: Duration,
    /// By how much it may overstep its time. It is not told.
    pub margin: Duration,
    /// The turns that its time must last for, if it gets more after them.
    pub turns_to_go: Option<NonZero<u32>>,
}

impl TimeLeft {
    /// What to spend on this turn, so that the flag never falls.
    pub fn budget(self) -> Duration {
        let (turns, most) = match self.turns_to_go {
            Some(turns) => (turns.get(), self.own * 3 / 4),
            None => (25, self.own / 3),
        };
        (self.own / turns + self.increment * 3 / 4).min(most)
    }
}

impl FromStr for Clock {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let seconds = |text, least| number(text, least..=86_400.0).map(Duration::from_secs_f64);
        let (Ok(base), Ok(increment)) = (seconds(base, 0.001), seconds(increment, 0.0)) else {
            let expected = "seconds for the game and for each turn, such as 10+0.1";
            return Err(bad_input!("expected {expected}, not {}", quoted(text)));
        };
        Ok(Self { base, increment })
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}+{}", self.base.as_secs_f64(), self.increment.as_secs_f64())
    }
}
