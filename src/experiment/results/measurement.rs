//! The estimate for a claim or a contrast, from those of its cells.

use super::cell::CellResult;
use crate::experiment::definition::Measurement;
use crate::stats::contrast::{Term, combine};
use crate::stats::{Inference, IntervalEstimate};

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
