//! The three columns that most tables share.

use serde::{Deserialize, Serialize};

use crate::stats::{Interval, IntervalEstimate};

/// A value and the ends of its interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub estimate: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Bounds {
    pub fn new(estimate: Option<f64>, interval: Option<Interval>) -> Self {
        Self { estimate, low: interval.map(|it| it.low), high: interval.map(|it| it.high) }
    }

    pub fn bare(estimate: impl Into<Option<f64>>) -> Self {
        Self::new(estimate.into(), None)
    }

    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        let [estimate, low, high] = [self.estimate, self.low, self.high].map(|it| it.map(&rising));
        Self { estimate, low, high }
    }

    pub fn negated(self) -> Self {
        Self { low: self.high, high: self.low, ..self }.map(|value| -value)
    }

    /// The other side's share.
    pub fn complement(self) -> Self {
        self.negated().map(|share| 1.0 + share)
    }

    pub fn interval(self) -> Option<Interval> {
        Some(Interval { low: self.low?, high: self.high? })
    }
}

impl From<IntervalEstimate> for Bounds {
    fn from(estimate: IntervalEstimate) -> Self {
        Self::new(estimate.value, estimate.interval)
    }
}
