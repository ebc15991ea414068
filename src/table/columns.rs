//! Runs of columns that several tables share.

use serde::{Deserialize, Serialize, Serializer};

use super::value::Value;
use crate::stats::{Interval, IntervalEstimate};

/// A value and the ends of its interval.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Bounds {
    pub estimate: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Bounds {
    pub fn new(estimate: Option<f64>, interval: Option<Interval>) -> Self {
        Self { estimate, low: interval.map(|it| it.low), high: interval.map(|it| it.high) }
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

/// Columns whose names only the experiment knows, such as its axes.
#[derive(Clone, Debug, Default)]
pub struct NamedColumns(pub Vec<(String, Value)>);

impl Serialize for NamedColumns {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
