//! `blunder_parity.csv`: whether blunders follow the parity of the depth.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::rates::{BlunderSample, EffortSeries, Rate, by_effort};
use crate::base::input::Named;
use crate::engine::Effort;
use crate::render::table::{Bounds, Table, Unit, file_row, row};
use crate::stats::contrast::{Term, combine};
use crate::stats::{Confidence, Method};
use crate::study::report::{Presented, Rounding};
use crate::study::review::judging::BlunderMetric;

#[derive(Default, Serialize, Deserialize)]
pub struct ParityRow {
    variant: String,
    engine: String,
    sample: BlunderSample,
    opening_turns: Option<u32>,
    metric: BlunderMetric,
    from_depth: u64,
    to_depth: u64,
    bounds: Bounds,
    confidence: f64,
    method: Method,
    opponent: String,
    opening: String,
}
file_row!(ParityRow, "blunder_parity.csv");

impl Presented for ParityRow {
    const ROUNDING: Rounding = Rounding::Plain(Unit::Points);
}

/// For each engine at four or more depths in a row, how much higher a rate is at even ones.
pub fn parity(rates: &[Rate], confidence: Confidence) -> Vec<ParityRow> {
    let rows = rates.iter().map(|rate| rate.row.clone()).collect_vec();
    let contrast = |EffortSeries { engine, opponent, points }| {
        let (row, depths) = (&rows[points[0].1], points.iter().map(|point| point.0).collect_vec());
        let is_unbroken = depths.iter().tuple_windows().all(|(a, b)| a + 1 == *b);
        if !is_unbroken || depths.len() < 4 || !BlunderMetric::OF_ENGINES.contains(&row.metric) {
            return None;
        }
        let term = |(weight, (_, index)): (f64, (u64, usize))| Term {
            weight,
            estimate: rates[index].estimate,
            sample: rates[index].sample.clone(),
        };
        let estimate =
            combine(&weights(&depths).into_iter().zip(points).map(term).collect_vec(), confidence);
        Some(ParityRow {
            variant: row.variant.to_string(),
            engine,
            sample: row.sample,
            opening_turns: row.opening_turns,
            metric: row.metric,
            from_depth: depths[0],
            to_depth: depths[depths.len() - 1],
            bounds: estimate.into(),
            confidence: confidence.level(),
            method: estimate.method,
            opponent,
            opening: row.opening.clone(),
        })
    };
    let order = |row: &ParityRow| {
        let setting = (row.opening_turns, row.opening.clone(), row.opponent.clone());
        (row.variant.clone(), row.engine.clone(), row.sample.name(), setting, row.metric.name())
    };
    let series = by_effort(&rows, Effort::Depth);
    series.into_iter().filter_map(contrast).sorted_by_cached_key(order).collect()
}

pub fn digest(rows: &[ParityRow]) -> Table<'static> {
    let line = |row: &ParityRow| {
        let ParityRow { variant, engine, sample, opponent, metric, .. } = row;
        let against = Some(opponent).filter(|opponent| *opponent != engine);
        let depths = format!("{} to {}", row.from_depth, row.to_depth);
        let difference = Unit::Points.round(row.bounds);
        row![variant, engine, sample.name(), against, metric.name(), depths, difference]
    };
    let columns = ["variant", "engine", "sample", "against", "metric", "depths", "difference"];
    Table::with_columns(columns, rows.iter().map(line).collect_vec())
}

/// Deeper searches err less, so plain means of the even and the odd depths would differ with no
/// parity effect at all. Each inner depth is therefore set against the mean of its two neighbours.
fn weights(depths: &[u64]) -> Vec<f64> {
    let mut weights = vec![0.0; depths.len()];
    for inner in 1..depths.len() - 1 {
        let sign = if depths[inner].is_multiple_of(2) { 1.0 } else { -1.0 };
        for (weight, share) in weights[inner - 1..].iter_mut().zip([-0.5, 1.0, -0.5]) {
            *weight += sign * share / (depths.len() - 2) as f64;
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_contrast_finds_a_parity_effect_under_a_curved_trend() {
        let depths = [1, 2, 3, 4, 5, 6];
        let rate = |d: u64| 0.5 - 0.1 * d as f64 + 0.005 * (d * d) as f64 - 0.03 * (d % 2) as f64;
        let found: f64 = weights(&depths).iter().zip(depths).map(|(w, d)| w * rate(d)).sum();
        assert!((found - 0.03).abs() < 1e-12, "{found}");
    }
}
