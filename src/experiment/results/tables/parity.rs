//! `parity.csv`: how much higher each metric is at even depths than at odd ones.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::cells::{CellColumns, further_axes, opening_among};
use crate::base::input::Named;
use crate::experiment::definition::{DepthAxis, DepthSeries};
use crate::experiment::metrics::Metric;
use crate::experiment::results::findings::Findings;
use crate::game::VariantName;
use crate::render::table::{Bounds, NamedColumns, Rounded, Table, Words, file_row};
use crate::stats::{Method, parity};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ParityRow {
    pub variant: VariantName,
    pub engine: String,
    pub opponent: String,
    pub axis: DepthAxis,
    pub opening_turns: Option<u32>,
    #[serde(deserialize_with = "further_axes")]
    pub axes: NamedColumns,
    pub metric: Metric,
    pub from_depth: u64,
    pub to_depth: u64,
    pub bounds: Bounds,
    confidence: f64,
    method: Method,
    pub rough: bool,
    pub cells: Words<String>,
}
file_row!(ParityRow, "parity.csv");

impl ParityRow {
    /// Those of the metrics that are wanted.
    pub fn all(
        findings: &Findings,
        is_wanted: impl Fn(Metric) -> bool + Copy,
    ) -> impl Iterator<Item = Self> {
        let series = findings.plan.has_parity.then(|| findings.plan.depth_series());
        series.into_iter().flatten().flat_map(move |series| {
            let metrics = Metric::all().filter(|&metric| is_wanted(metric));
            metrics.filter_map(|metric| Self::new(findings, &series, metric)).collect_vec()
        })
    }

    fn new(findings: &Findings, series: &DepthSeries, metric: Metric) -> Option<Self> {
        let plan = &findings.plan;
        let infos = || series.cells.iter().map(|&cell| &plan.cells[cell]);
        let tallies = || series.cells.iter().map(|&cell| &findings.results[cell].tally);
        let is_self_play = infos().all(|cell| cell.a == cell.b);
        if is_self_play && metric.is_about_a() || !tallies().any(|tally| tally.shows(metric)) {
            return None;
        }
        let measured =
            tallies().map(|tally| (tally.estimate(metric, plan.inference), tally.sample(metric)));
        let effect = parity::effect(series.depths.clone(), measured, plan.inference.confidence);
        let CellColumns { variant, opening_turns, axes, .. } =
            CellColumns::new(plan, &plan.cells[series.cells[0]]);
        Some(Self {
            variant,
            engine: series.engine.clone(),
            opponent: series.opponent.clone(),
            axis: series.axis,
            opening_turns,
            axes,
            metric,
            from_depth: *series.depths.start(),
            to_depth: *series.depths.end(),
            bounds: effect.into(),
            confidence: plan.inference.confidence.level(),
            method: effect.method,
            rough: effect.is_rough,
            cells: Words(infos().map(|cell| cell.cell.clone()).collect()),
        })
    }

    pub fn table(findings: &Findings) -> Table<'_> {
        let pattern = Self { axes: CellColumns::blank(&findings.plan).axes, ..Self::default() };
        Table::shaped_like(&pattern, Self::all(findings, |_| true))
    }

    pub fn opening(&self) -> String {
        opening_among(&self.axes)
    }

    pub fn rounded(&self) -> Rounded {
        self.metric.unit(true).round(self.bounds)
    }
}
