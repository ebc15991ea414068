//! Published figures against measured ones.

use super::cell::CellResult;
use crate::experiment::{Claim, Expectation, Measurement};
use crate::input::{Named, serde_by_name};
use crate::stats::contrast::{Term, combine};
use crate::stats::{Inference, Interval, IntervalEstimate, predicted_counts};

/// From the worst for a claim to the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Differs,
    #[default]
    Inconclusive,
    Consistent,
}

impl Named for Verdict {
    const KIND: &'static str = "verdict";
    const NAMES: &'static [(&'static str, Self)] = &[
        ("consistent", Self::Consistent),
        ("inconclusive", Self::Inconclusive),
        ("differs", Self::Differs),
    ];
}

serde_by_name!(Verdict);

#[derive(Clone, Debug)]
pub struct Judgement {
    pub claim: Claim,
    pub estimate: IntervalEstimate,
    /// The shares that a study of the published size would be expected to find.
    pub predicted: Option<Interval>,
    pub verdict: Verdict,
}

pub fn measure(
    measurement: &Measurement,
    results: &[CellResult],
    inference: Inference,
) -> IntervalEstimate {
    let Measurement { metric, cells, minus, distance_from } = measurement;
    let term = |cell: usize, weight: f64| {
        let tally = &results[cell].tally;
        let estimate = tally.estimate(*metric, inference);
        let term = Term { weight, estimate, sample: tally.sample(*metric) };
        match distance_from {
            Some(centre) => term.distance_from(*centre),
            None => term,
        }
    };
    let mean = |cells: &[usize], sign: f64| {
        cells.iter().map(|&cell| term(cell, sign / cells.len() as f64)).collect::<Vec<_>>()
    };
    let mut terms = mean(cells, 1.0);
    terms.extend(mean(minus, -1.0));
    match &terms[..] {
        [only] => only.estimate,
        _ => combine(&terms, inference.confidence),
    }
}

/// The verdict on a claim. One that must hold in each cell is shown by its weakest.
pub fn judge(claim: &Claim, results: &[CellResult], inference: Inference) -> Judgement {
    let judge_by = |measurement: &Measurement| {
        weigh(claim, measure(measurement, results, inference), inference)
    };
    if !claim.each {
        return judge_by(&claim.measurement);
    }
    let in_cell = |&cell: &usize| Measurement { cells: vec![cell], ..claim.measurement.clone() };
    let support = |judgement: &Judgement| {
        let value = judgement.estimate.value.unwrap_or(f64::NAN);
        match claim.expectation {
            Expectation::Published(share) => -(value - share).abs(),
            Expectation::Above(_) => value,
            Expectation::Below(_) => -value,
        }
    };
    (claim.measurement.cells.iter().map(|cell| judge_by(&in_cell(cell))))
        .min_by(|a, b| a.verdict.cmp(&b.verdict).then(support(a).total_cmp(&support(b))))
        .expect("a claim has a cell")
}

fn weigh(claim: &Claim, estimate: IntervalEstimate, inference: Inference) -> Judgement {
    let size = claim.published_n as f64;
    let mut predicted = None;
    let holds = match (claim.expectation, estimate.value.zip(estimate.interval)) {
        (_, None) => None,
        (Expectation::Published(share), Some((value, _))) => {
            let (count, total) = (value * estimate.effective, estimate.effective);
            let counts = predicted_counts(count, total, claim.published_n, inference.confidence);
            let [low, high] = [counts.start(), counts.end()].map(|&count| count as f64 / size);
            predicted = Some(Interval { low, high });
            Some(counts.contains(&((share * size).round() as u64)))
        }
        (Expectation::Above(bound), Some((_, interval))) => {
            (!interval.contains(bound)).then_some(interval.low > bound)
        }
        (Expectation::Below(bound), Some((_, interval))) => {
            (!interval.contains(bound)).then_some(interval.high < bound)
        }
    };
    // An effective size that is a whole number may come out a hair below it.
    let verdict = match holds.filter(|_| estimate.effective + 1e-6 >= size) {
        None => Verdict::Inconclusive,
        Some(true) => Verdict::Consistent,
        Some(false) => Verdict::Differs,
    };
    Judgement { claim: claim.clone(), estimate, predicted, verdict }
}
