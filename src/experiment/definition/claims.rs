//! What a plan asks about its cells.

use serde::{Deserialize, Serialize};

use crate::experiment::metrics::Metric;
use crate::render::table::Unit;

/// The sample size of a claim that gives none.
pub const DEFAULT_PUBLISHED_N: u64 = 200;

/// A metric's mean over some cells, less its mean over others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub metric: Metric,
    /// Indices into the plan's cells.
    pub cells: Vec<usize>,
    pub minus: Vec<usize>,
    /// Each cell counts by its distance from this value.
    pub distance_from: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    pub name: String,
    #[serde(flatten)]
    pub measurement: Measurement,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub name: String,
    pub text: String,
    #[serde(flatten)]
    pub measurement: Measurement,
    pub expectation: Expectation,
    pub published_n: u64,
    #[serde(default)]
    pub published_n_assumed: Option<bool>,
    /// It must hold in each of its cells, and not just on their average.
    pub each: bool,
    pub engine_dependent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expectation {
    /// A study of `published_n` games found this share.
    Published(f64),
    Above(f64),
    Below(f64),
}

impl Measurement {
    pub fn all_cells(&self) -> impl Iterator<Item = usize> + Clone {
        self.cells.iter().chain(&self.minus).copied()
    }

    pub fn unit(&self) -> Unit {
        self.metric.unit(!self.minus.is_empty())
    }

    pub fn combines_cells(&self) -> bool {
        self.cells.len() + self.minus.len() > 1
    }
}

impl Expectation {
    /// As the columns `published`, `above` and `below`.
    pub fn columns(self) -> [Option<f64>; 3] {
        match self {
            Self::Published(share) => [Some(share), None, None],
            Self::Above(bound) => [None, Some(bound), None],
            Self::Below(bound) => [None, None, Some(bound)],
        }
    }
}

impl Claim {
    /// A manifest that does not tell has the default wherever the size was assumed.
    pub fn is_size_assumed(&self) -> bool {
        self.published_n_assumed.unwrap_or(self.published_n == DEFAULT_PUBLISHED_N)
    }
}

/// A value that the figure of the main metric marks at some cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landmark {
    pub name: String,
    pub value: f64,
    pub cells: Vec<usize>,
}
