//! A measured value with its uncertainty.

use super::interval::Interval;
use crate::base::input::{named, serde_by_name};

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

    /// A share or a score, seen from the other side.
    pub fn complement(self) -> Self {
        let (value, interval) =
            (self.value.map(|v| 1.0 - v), self.interval.map(Interval::complement));
        Self { value, interval, count: None, ..self }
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
}
named!(Method, "method":
    "none" => None, "exact" => Exact, "deterministic" => Deterministic, "wilson" => Wilson,
    "wilson-pairs" => WilsonPairs, "wilson-clusters" => WilsonClusters,
    "wilson-strata" => WilsonStrata, "clopper-pearson" => ClopperPearson,
    "clopper-pearson-effective" => ClopperPearsonEffective, "student-t" => StudentPairs,
    "student-t-clusters" => StudentClusters, "student-t-strata" => StudentStrata,
    "beta-binomial-sequence" => BetaBinomialSequence, "normal-sequence" => NormalSequence,
    "delta" => Delta, "mover-paired" => MoverPaired, "mover-independent" => MoverIndependent,
);
serde_by_name!(Method);
