//! Weighted sums of estimates, such as the difference between two cells.

use super::interval::{Confidence, Interval, IntervalEstimate, Method};
use super::sample::{Design, Sample};

/// With fewer pairs or openings, how the terms vary together is known only roughly.
const ENOUGH_UNITS: u64 = 100;

/// One estimate in a sum, and the sample that it came from.
pub struct Term {
    pub weight: f64,
    pub estimate: IntervalEstimate,
    pub sample: Sample,
}

impl Term {
    /// The term for the estimate's distance from `centre`.
    pub fn distance_from(mut self, centre: f64) -> Self {
        let estimate = &mut self.estimate;
        estimate.interval = estimate.interval.map(|interval| {
            let [a, b] = [interval.low, interval.high].map(|end| (end - centre).abs());
            Interval { low: if interval.contains(centre) { 0.0 } else { a.min(b) }, high: a.max(b) }
        });
        estimate.value = estimate.value.map(|value| (value - centre).abs());
        // Folding can turn the correlation between terms around, so none is assumed.
        self.sample.groups.clear();
        self
    }
}

/// The sum of the terms, with an interval by the method of variance estimates recovery (MOVER;
/// Zou and Donner 2008), which keeps each term's skew and so is sound near 0% and 100%.
pub fn combine(terms: &[Term], confidence: Confidence) -> IntervalEstimate {
    mover(terms, variance_ratio(terms, confidence))
}

/// The same for samples that are known to share no openings.
pub fn combine_independent(terms: &[Term]) -> IntervalEstimate {
    mover(terms, None)
}

/// The same for samples that may be the very same games. Unless their groups tell how far they vary
/// together, or their games are all independent, they count as one sample.
pub fn combine_overlapping(terms: &[Term], confidence: Confidence) -> IntervalEstimate {
    let are_independent = terms.iter().all(|term| term.sample.design == Design::Independent);
    let as_one = (!are_independent).then_some(terms.len() as f64);
    mover(terms, variance_ratio(terms, confidence).or(as_one)).if_all_vary(terms)
}

impl IntervalEstimate {
    /// A sum loses its interval if one of its terms only repeats, and so tells nothing of other games.
    pub(super) fn if_all_vary(self, terms: &[Term]) -> Self {
        match terms.iter().any(|term| term.estimate.method == Method::Deterministic) {
            true => Self { interval: None, method: Method::Deterministic, is_rough: false, ..self },
            false => self,
        }
    }
}

fn mover(terms: &[Term], correlation: Option<f64>) -> IntervalEstimate {
    let value = terms.iter().map(|term| Some(term.weight * term.estimate.value?)).sum();
    let value = Option::filter(value, |value: &f64| !value.is_nan());
    let random = || terms.iter().filter(|term| term.estimate.method != Method::Deterministic);

    let interval = || {
        let (mut below, mut above) = (0.0, 0.0);
        for Term { weight, estimate, .. } in random() {
            let (value, interval) = (estimate.value?, estimate.interval?);
            let [down, up] = [interval.low, interval.high].map(|end| weight * (end - value));
            below += down.min(up).powi(2);
            above += down.max(up).powi(2);
        }
        let reach = |squares: f64| (squares * correlation.unwrap_or(1.0)).sqrt();
        let value = value.filter(|value| value.is_finite())?;
        Some(Interval { low: value - reach(below), high: value + reach(above) })
    };
    let (interval, method) = match (interval(), correlation) {
        _ if random().next().is_none() => (None, Method::Deterministic),
        (None, _) => (None, Method::None),
        (interval, Some(_)) => (interval, Method::MoverPaired),
        (interval, None) => (interval, Method::MoverIndependent),
    };
    IntervalEstimate {
        value,
        interval,
        count: None,
        total: terms.iter().map(|term| term.estimate.total).sum(),
        effective: terms.iter().map(|term| term.estimate.effective).fold(f64::MAX, f64::min),
        method,
        is_rough: interval.is_some() && random().any(is_rough),
    }
}

fn is_rough(term: &Term) -> bool {
    term.estimate.is_rough
        || term.sample.design != Design::Independent && term.sample.units() < ENOUGH_UNITS
}

/// The variance of the sum taken group by group, over what it would be were the terms
/// independent. `None` unless the terms' groups hold the same openings.
fn variance_ratio(terms: &[Term], confidence: Confidence) -> Option<f64> {
    let groups = terms.first()?.sample.groups.len();
    let shares_openings = |term: &Term| {
        matches!(term.sample.design, Design::Paired | Design::Clustered)
            && term.sample.groups.len() == groups
    };
    if groups < 2 || !terms.iter().all(shares_openings) {
        return None;
    }
    let (mut together, mut apart) = (vec![0.0; groups], 0.0);
    for Term { weight, sample, estimate } in terms {
        let (x, m) = sample.groups.iter().fold((0, 0), |(x, m), group| (x + group.x, m + group.m));
        let (ratio, m) = (x as f64 / m as f64, m as f64);
        // The estimate may be on another scale than the ratio, such as Elo.
        let residuals = || sample.groups.iter().map(|g| (g.x as f64 - ratio * g.m as f64) / m);
        let error = residuals().map(|residual| residual * residual).sum::<f64>().sqrt();
        let scale = weight * estimate.interval?.half_width();
        apart += scale * scale;
        if error == 0.0 || !error.is_finite() || !scale.is_finite() {
            return None;
        }
        for (sum, residual) in together.iter_mut().zip(residuals()) {
            *sum += scale * residual / error;
        }
    }
    let ratio = together.iter().map(|sum| sum * sum).sum::<f64>() / apart;
    // Terms that have agreed in every group so far may yet differ in a rare one.
    let played = terms[0].sample.groups.iter().filter(|group| group.units > 0).count();
    Some(ratio.max((ratio + confidence.z().powi(2) / played as f64).min(1.0)))
}
