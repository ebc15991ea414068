//! Intervals, the estimates that have them, confidence levels and the quantiles behind them.

use std::cell::RefCell;
use std::f64::consts::SQRT_2;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use statrs::function::beta::beta_reg;
use statrs::function::erf::erf_inv;

use crate::base::error::{Error, Result, bad_input};
use crate::base::input::{named, number, quoted, serde_by_name};

/// Of Student's, each thread remembers so many.
const MOST_QUANTILES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn around(centre: f64, half_width: f64) -> Self {
        Self { low: centre - half_width, high: centre + half_width }
    }

    pub fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The image under an increasing function.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self { low: function(self.low), high: function(self.high) }
    }

    /// The same interval for the complement of a rate.
    pub fn complement(self) -> Self {
        Self { low: 1.0 - self.high, high: 1.0 - self.low }
    }
}

/// The share of intervals that are meant to hold the truth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Confidence(f64);

impl Confidence {
    pub fn level(self) -> f64 {
        self.0
    }

    /// The chance of missing on one side.
    pub fn tail(self) -> f64 {
        (1.0 - self.0) / 2.0
    }

    pub fn z(self) -> f64 {
        SQRT_2 * erf_inv(self.0)
    }

    /// Student's quantile.
    pub fn t(self, freedom: f64) -> f64 {
        let z = self.z();
        if freedom > 1e4 {
            // The first term of the Cornish–Fisher series is right to seven digits from here on.
            return z + (z.powi(3) + z) / (4.0 * freedom);
        }
        let beyond = |t: f64| beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t));
        // A search takes as long as hundreds of random games, and the same few are asked for again.
        thread_local!(static KNOWN: RefCell<FxHashMap<[u64; 2], f64>> = RefCell::default());
        KNOWN.with_borrow_mut(|known| {
            if known.len() == MOST_QUANTILES {
                known.clear();
            }
            let search = || bisect(z, 1e7, |t| beyond(t) < 1.0 - self.0);
            *known.entry([self.0.to_bits(), freedom.to_bits()]).or_insert_with(search)
        })
    }
}

impl Default for Confidence {
    fn default() -> Self {
        Self(0.95)
    }
}

impl FromStr for Confidence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let expected = "a fraction from 0.01 to 0.999999, such as 0.95";
        let level = number(text, 0.01..=0.999_999);
        level.map(Self).map_err(|_| bad_input!("expected {expected}, not {}", quoted(text)))
    }
}

/// The standard normal quantile.
pub fn normal_quantile(probability: f64) -> f64 {
    SQRT_2 * erf_inv(2.0 * probability - 1.0)
}

/// The point between `low` and `high` where `is_past` turns true. The ends are never tried.
pub fn bisect(mut low: f64, mut high: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..200 {
        let middle = low.midpoint(high);
        if high - low <= 1e-14 * middle.abs() {
            break;
        }
        *(if is_past(middle) { &mut high } else { &mut low }) = middle;
    }
    low.midpoint(high)
}

/// A measured value with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IntervalEstimate {
    /// `None` where it is undefined, such as a share of no games.
    pub value: Option<f64>,
    pub interval: Option<Interval>,
    /// The top of the ratio, where the value is one.
    pub count: Option<f64>,
    /// The observations behind it.
    pub total: u64,
    /// How many independent observations they are worth.
    pub effective: f64,
    pub method: Method,
    /// It rests on so little that intervals like it are known to miss too often.
    pub is_rough: bool,
}

impl IntervalEstimate {
    /// An effective size is not known to more than a decimal.
    pub fn rounded_effective(&self) -> f64 {
        (self.effective * 10.0).round() / 10.0
    }

    /// The estimate of an increasing function of the value.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        let interval = self.interval.map(|interval| interval.map(&function));
        Self { value: self.value.map(function), interval, count: None, ..self }
    }
}

/// How an interval was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// There are too few observations for one.
    #[default]
    None,
    /// The value is counted, not sampled.
    Exact,
    Deterministic,
    Wilson,
    WilsonPairs,
    WilsonClusters,
    WilsonStrata,
    ClopperPearson,
    ClopperPearsonEffective,
    StudentPairs,
    StudentClusters,
    StudentStrata,
    BetaBinomialSequence,
    NormalSequence,
    Delta,
    MoverPaired,
    MoverIndependent,
    Ladder,
}
named!(Method, "method":
    "none" => None, "exact" => Exact, "deterministic" => Deterministic, "wilson" => Wilson,
    "wilson-pairs" => WilsonPairs, "wilson-clusters" => WilsonClusters,
    "wilson-strata" => WilsonStrata, "clopper-pearson" => ClopperPearson,
    "clopper-pearson-effective" => ClopperPearsonEffective, "student-t" => StudentPairs,
    "student-t-clusters" => StudentClusters, "student-t-strata" => StudentStrata,
    "beta-binomial-sequence" => BetaBinomialSequence, "normal-sequence" => NormalSequence,
    "delta" => Delta, "mover-paired" => MoverPaired, "mover-independent" => MoverIndependent,
    "ladder" => Ladder,
);
serde_by_name!(Method);
