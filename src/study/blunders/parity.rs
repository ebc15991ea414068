//! `blunder_parity.csv`: whether blunders follow the parity of the depth.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::rates::{BlunderSample, Rate, by_effort};
use crate::base::input::Named;
use crate::engine::{Effort, EffortSeries};
use crate::render::table::{Bounds, Table, Unit, file_row, row};
use crate::stats::parity::{effect, stretches};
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
    let contrast = |series: &EffortSeries, points: &[(u64, usize)]| {
        let row =
            Some(&rows[points[0].1]).filter(|it| BlunderMetric::OF_ENGINES.contains(&it.metric))?;
        let (from_depth, to_depth) = (points[0].0, points[points.len() - 1].0);
        let measured =
            points.iter().map(|&(_, index)| (rates[index].estimate, rates[index].sample.clone()));
        let estimate = effect(from_depth..=to_depth, measured, confidence);
        Some(ParityRow {
            variant: row.variant.to_string(),
            engine: series.engine.clone(),
            sample: row.sample,
            opening_turns: row.opening_turns,
            metric: row.metric,
            from_depth,
            to_depth,
            bounds: estimate.into(),
            confidence: confidence.level(),
            method: estimate.method,
            opponent: series.opponent.clone(),
            opening: row.opening.clone(),
        })
    };
    let order = |row: &ParityRow| {
        let setting = (row.opening_turns, row.opening.clone(), row.opponent.clone());
        (row.variant.clone(), row.engine.clone(), row.sample.name(), setting, row.metric.name())
    };
    let series = by_effort(&rows, Effort::Depth);
    let contrasts = series
        .iter()
        .flat_map(|series| stretches(&series.points).filter_map(|points| contrast(series, points)));
    contrasts.sorted_by_cached_key(order).collect()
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
