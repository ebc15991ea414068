//! From tallies and the way they were sampled to an estimate with the right interval.

use std::iter::Sum;

use serde::{Deserialize, Serialize};

use super::interval::{Confidence, Interval, IntervalEstimate, Method};
use super::{binomial, sequence};
use crate::base::input::named;

/// Observations are dealt into this many groups by their number, so that samples on the same
/// openings can be compared group by group in bounded memory.
pub const COMPARISON_GROUPS: u64 = 256;

/// An interval is rough with fewer of these. `calibrate` measures that they are enough.
const ENOUGH_TRIALS: f64 = 20.0;
const ENOUGH_OF_THE_RARER_OUTCOME: f64 = 10.0;
const ENOUGH_UNITS_FOR_A_SHARE: u64 = 10;
const ENOUGH_UNITS_FOR_A_MEAN: u64 = 50;

/// Where a sample's randomness comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Design {
    /// There is none.
    #[default]
    Deterministic,
    /// Every observation is independent of the others.
    Independent,
    /// The pairs are independent, but the two observations of a pair are not.
    Paired,
    /// The groups are a sample of all groups.
    Clustered,
    /// The groups are fixed, and only the pairs within them are random.
    Stratified,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Each observation adds 0 or 1 to `x`, and 1 to `m`.
    Rate,
    /// Each observation adds 0, 1 or 2 half points to `x`, and 2 to `m`.
    Score,
    /// Each observation adds its size to `x`, and 1 to `m`.
    Mean,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RateInterval {
    #[default]
    Wilson,
    ClopperPearson,
}
named!(RateInterval, "interval": "wilson" => Wilson, "clopper-pearson" => ClopperPearson);

/// What is asked of an interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inference {
    pub confidence: Confidence,
    pub interval: RateInterval,
    /// The data decided when to stop, so the interval must hold at every moment.
    pub sequential: bool,
}

/// Tallies of one quantity, by group. Only clusters and strata need more than one group.
#[derive(Clone, Debug)]
pub struct Sample {
    pub quantity: Quantity,
    pub design: Design,
    pub groups: Vec<Moments>,
}

/// The variance of a ratio, and the independent units that it was estimated from.
struct Variability {
    variance: f64,
    units: Moments,
}

impl Sample {
    pub fn estimate(&self, inference: Inference) -> IntervalEstimate {
        let all: Moments = self.groups.iter().copied().sum();
        let per_observation = if self.quantity == Quantity::Score { 2 } else { 1 };
        let total = all.m / per_observation;
        let mut estimate = IntervalEstimate {
            value: (total > 0).then(|| all.ratio()),
            interval: None,
            count: Some(all.x as f64 / per_observation as f64),
            total,
            effective: total.min(1) as f64,
            method: Method::None,
            is_rough: false,
        };
        if self.design == Design::Deterministic {
            estimate.method = Method::Deterministic;
        } else if total > 0 && self.quantity == Quantity::Mean {
            self.bound_mean(all, inference, &mut estimate);
        } else if total > 0 {
            self.bound_share(all, inference, &mut estimate);
        }
        estimate
    }

    /// The independent units that the variance is estimated from.
    pub(super) fn units(&self) -> u64 {
        match self.design {
            Design::Clustered => self.groups.iter().filter(|group| group.units > 0).count() as u64,
            _ => self.groups.iter().map(|group| group.units).sum(),
        }
    }

    fn variability(&self, all: Moments) -> Variability {
        let unbiased = |of: &Moments| of.scatter() * of.units as f64 / (of.units.max(2) - 1) as f64;
        let played = || self.groups.iter().filter(|group| group.units > 0);
        let (scatter, units) = match self.design {
            Design::Clustered => {
                let mut clusters = Moments::default();
                played().for_each(|group| clusters.add(group.x, group.m, 1));
                (unbiased(&clusters), clusters)
            }
            // One pair cannot show the variance in its stratum. That between all pairs bounds it.
            Design::Stratified if played().all(|group| group.units > 1) => {
                (played().map(unbiased).sum(), all)
            }
            _ if self.quantity == Quantity::Mean => (unbiased(&all), all),
            _ => (all.scatter(), all),
        };
        Variability { variance: scatter / (all.m as f64).powi(2), units }
    }

    fn bound_share(&self, all: Moments, inference: Inference, estimate: &mut IntervalEstimate) {
        let (share, confidence) = (all.ratio(), inference.confidence);
        let independent = self.design == Design::Independent && self.quantity == Quantity::Rate;
        let observations = estimate.total as f64;
        let effective = || self.effective_size(all, observations, confidence);
        let size = match self.design {
            _ if independent => observations,
            Design::Independent => effective().max(observations),
            _ => effective(),
        };
        let interval = match inference.interval {
            _ if inference.sequential => sequence::for_rate(share, size, confidence),
            RateInterval::ClopperPearson => binomial::clopper_pearson(share, size, confidence),
            RateInterval::Wilson => binomial::wilson(share, size, confidence),
        };
        let method = match (inference.interval, self.design) {
            _ if inference.sequential => Method::BetaBinomialSequence,
            (RateInterval::ClopperPearson, _) if independent => Method::ClopperPearson,
            (RateInterval::ClopperPearson, _) => Method::ClopperPearsonEffective,
            (RateInterval::Wilson, _) if independent => Method::Wilson,
            (RateInterval::Wilson, Design::Clustered) => Method::WilsonClusters,
            (RateInterval::Wilson, Design::Stratified) => Method::WilsonStrata,
            (RateInterval::Wilson, _) => Method::WilsonPairs,
        };
        (estimate.interval, estimate.effective, estimate.method) = (Some(interval), size, method);
        let is_few = size < ENOUGH_TRIALS || estimate.has_a_rare_outcome(share);
        let is_exact = inference.sequential || inference.interval == RateInterval::ClopperPearson;
        estimate.is_rough =
            is_few && !is_exact || !independent && self.units() < ENOUGH_UNITS_FOR_A_SHARE;
    }

    /// The number of independent yes-or-no trials whose share would vary as much as this one.
    fn effective_size(&self, all: Moments, observations: f64, confidence: Confidence) -> f64 {
        let Variability { mut variance, units } = self.variability(all);
        let (share, z, fewest) = (all.ratio(), confidence.z(), units.equal_units());
        let binomial = share * (1.0 - share);
        if binomial == 0.0 || variance == 0.0 && self.quantity == Quantity::Rate {
            return fewest;
        }
        if self.design == Design::Clustered {
            // Few clusters give a rough variance, which Student's quantile allows for.
            variance *= (confidence.t((units.units.max(2) - 1) as f64) / z).powi(2);
        }
        // When nearly all units end alike, a rare other kind may not have shown yet. So a size
        // beyond the observations' own is granted only as if z² such units had been seen too.
        let unseen = (z * share.max(1.0 - share) / fewest).powi(2);
        let plain = if variance > 0.0 { (binomial / variance).min(observations) } else { 0.0 };
        plain.max(binomial / (variance + unseen)).max(fewest)
    }

    fn bound_mean(&self, all: Moments, inference: Inference, estimate: &mut IntervalEstimate) {
        let Variability { variance, units } = self.variability(all);
        estimate.effective = units.units as f64;
        if units.units < 2 {
            return;
        }
        let confidence = inference.confidence;
        let mut quantile = confidence.t(estimate.effective - 1.0);
        estimate.method = match self.design {
            _ if inference.sequential => Method::NormalSequence,
            Design::Clustered => Method::StudentClusters,
            Design::Stratified => Method::StudentStrata,
            _ => Method::StudentPairs,
        };
        if inference.sequential {
            quantile *= sequence::critical_value(estimate.effective, confidence) / confidence.z();
        }
        let interval = Interval::around(all.ratio(), quantile * variance.sqrt());
        estimate.interval = Some(interval.map(|end| end.max(0.0)));
        estimate.is_rough = units.units < ENOUGH_UNITS_FOR_A_MEAN || variance == 0.0;
    }
}

impl IntervalEstimate {
    /// Whether it has trials enough, but too few of one outcome, if it is of this share.
    pub fn has_a_rare_outcome(&self, share: f64) -> bool {
        let rarer = self.effective * share.min(1.0 - share);
        self.effective >= ENOUGH_TRIALS && rarer > 0.0 && rarer < ENOUGH_OF_THE_RARER_OUTCOME
    }
}

/// Sums over independent units, such as pairs of games, each of which adds `x` to the top of a
/// ratio and `m` to the bottom. The ratio and its variance follow from them, and they merge in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moments {
    /// The units with an `m` above zero.
    pub units: u64,
    pub x: u64,
    pub m: u64,
    xx: u128,
    xm: u128,
    mm: u128,
}

impl Moments {
    /// Adds `times` units alike.
    #[inline]
    pub fn add(&mut self, x: u64, m: u64, times: u64) {
        let product = |a: u64, b: u64| u128::from(a * times) * u128::from(b);
        self.units += if m > 0 { times } else { 0 };
        self.x += x * times;
        self.m += m * times;
        self.xx += product(x, x);
        self.xm += product(x, m);
        self.mm += product(m, m);
    }

    pub fn ratio(&self) -> f64 {
        self.x as f64 / self.m as f64
    }

    /// The sum of the squares of `x - ratio × m`.
    pub fn scatter(&self) -> f64 {
        let (ratio, xx) = (self.ratio(), self.xx as f64);
        let scatter = xx - 2.0 * ratio * self.xm as f64 + ratio * ratio * self.mm as f64;
        // Units that are all alike must give zero, not what rounding leaves.
        if scatter > 1e-14 * xx { scatter } else { 0.0 }
    }

    /// How many units of equal size these are worth (Kish's formula).
    pub fn equal_units(&self) -> f64 {
        (self.m as f64).powi(2) / self.mm as f64
    }
}

impl Sum for Moments {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |whole, part| Self {
            units: whole.units + part.units,
            x: whole.x + part.x,
            m: whole.m + part.m,
            xx: whole.xx + part.xx,
            xm: whole.xm + part.xm,
            mm: whole.mm + part.mm,
        })
    }
}
