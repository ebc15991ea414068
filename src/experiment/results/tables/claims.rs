//! The tables of claims and contrasts.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::input::{Name, Named};
use crate::engine::PlayerName;
use crate::experiment::definition::{Measurement, Plan};
use crate::experiment::metrics::Metric;
use crate::experiment::results::caveats::Caveat;
use crate::experiment::results::findings::Findings;
use crate::experiment::results::verdict::{Judgement, Verdict, measure};
use crate::game::VariantName;
use crate::render::table::{Bounds, Unit, Words, file_row};
use crate::stats::{Interval, Method};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ClaimRow {
    pub claim: String,
    pub published: Option<f64>,
    pub published_n: Option<u64>,
    pub bounds: Bounds,
    pub total: Option<u64>,
    pub predicted_low: Option<f64>,
    pub predicted_high: Option<f64>,
    pub verdict: Verdict,
    pub engine_dependent: bool,
    pub above: Option<f64>,
    pub below: Option<f64>,
    /// A claim that is settled by counting names its fact here.
    pub metric: Name<Metric>,
    pub effective_n: Option<f64>,
    pub method: Method,
    pub text: String,
    pub experiment: String,
    pub cells: Words<String>,
    pub engines: Words<PlayerName>,
    pub opening_turns: Words<u32>,
    pub reason: String,
    pub published_n_assumed: Option<bool>,
    pub consistent_up_to_n: Option<u64>,
    /// Those of the cells that are subtracted from the others.
    pub minus: Words<String>,
    pub variants: Words<VariantName>,
    /// The fixed first turns or lists, with semicolons between.
    pub openings: String,
    pub games: Option<u64>,
    pub seed: Option<u64>,
    pub rough: Option<bool>,
}
file_row!(ClaimRow, "claims.csv");

impl ClaimRow {
    pub fn all(findings: &Findings) -> impl Iterator<Item = Self> {
        findings.judgements.iter().map(|judgement| {
            let row = Self::new(&findings.plan, judgement);
            let is_about_a = judgement.claim.measurement.metric.is_about_a();
            let bears_on_it =
                |it: &Caveat| it.spoils_results() || is_about_a && it.limits_a_comparison();
            let caveats = findings.caveats.of(&row.cells.0).only(bears_on_it);
            Self { reason: caveats.qualify(&row.reason), ..row }
        })
    }

    pub fn new(plan: &Plan, judgement: &Judgement) -> Self {
        let Judgement { claim, estimate, games, predicted, verdict, reason } = judgement;
        let cells = || claim.measurement.all_cells().map(|cell| &plan.cells[cell]);
        let engines = cells().flat_map(|cell| [&cell.a, &cell.b]).unique_by(|name| &***name);
        let variants = cells().map(|cell| &cell.variant).unique_by(|name| &***name);
        let openings = cells().map(|cell| &cell.opening).filter(|opening| !opening.is_empty());
        let study = judgement.published_study(plan.inference.confidence);
        let study = study.filter(|_| claim.is_size_assumed());
        let (all_cells, minus) = cell_names(plan, &claim.measurement);
        let [published, above, below] = claim.expectation.columns();
        Self {
            claim: claim.name.clone(),
            published,
            published_n: Some(claim.published_n),
            bounds: (*estimate).into(),
            total: Some(estimate.total),
            predicted_low: predicted.map(|range| range.low),
            predicted_high: predicted.map(|range| range.high),
            verdict: *verdict,
            engine_dependent: claim.engine_dependent,
            above,
            below,
            metric: Name::new(claim.measurement.metric.name()),
            effective_n: Some(estimate.rounded_effective()),
            method: estimate.method,
            text: claim.text.clone(),
            experiment: plan.name.clone(),
            cells: all_cells,
            engines: Words(engines.cloned().collect()),
            opening_turns: Words(cells().filter_map(|cell| cell.opening_turns).unique().collect()),
            reason: reason.clone(),
            published_n_assumed: Some(claim.is_size_assumed()),
            consistent_up_to_n: study.map(|study| study.largest_consistent()),
            minus,
            variants: Words(variants.cloned().collect()),
            openings: openings.unique().join("; "),
            games: Some(*games),
            seed: Some(plan.seed),
            rough: Some(estimate.is_rough),
        }
    }

    pub fn predicted(&self) -> Option<Interval> {
        Some(Interval { low: self.predicted_low?, high: self.predicted_high? })
    }

    pub fn unit(&self) -> Unit {
        let is_difference = is_difference(&self.cells, &self.minus, self.method);
        self.metric.meaning().map_or(Unit::Plain, |metric| metric.unit(is_difference))
    }
}

/// The names of all a measurement's cells, and of those that are subtracted.
fn cell_names(plan: &Plan, measurement: &Measurement) -> (Words<String>, Words<String>) {
    let name = |cell: usize| plan.cells[cell].cell.clone();
    let minus = measurement.minus.iter().copied().map(name).collect();
    (Words(measurement.all_cells().map(name).collect()), Words(minus))
}

/// A table that names no cells is an earlier release's, where only the method tells.
fn is_difference(cells: &Words<String>, minus: &Words<String>, method: Method) -> bool {
    !minus.0.is_empty()
        || cells.0.is_empty() && matches!(method, Method::MoverPaired | Method::MoverIndependent)
}

#[derive(Default, Serialize, Deserialize)]
pub struct ContrastRow {
    pub contrast: String,
    pub metric: Metric,
    pub bounds: Bounds,
    confidence: f64,
    method: Method,
    total: u64,
    pub cells: Words<String>,
    minus: Words<String>,
    pub rough: Option<bool>,
}
file_row!(ContrastRow, "contrasts.csv");

impl ContrastRow {
    pub fn unit(&self) -> Unit {
        self.metric.unit(is_difference(&self.cells, &self.minus, self.method))
    }

    pub fn all(findings: &Findings) -> impl Iterator<Item = Self> {
        let inference = findings.plan.inference;
        findings.plan.contrasts.iter().map(move |contrast| {
            let estimate = measure(&contrast.measurement, &findings.results, inference);
            let (cells, minus) = cell_names(&findings.plan, &contrast.measurement);
            Self {
                contrast: contrast.name.clone(),
                metric: contrast.measurement.metric,
                bounds: estimate.into(),
                confidence: inference.confidence.level(),
                method: estimate.method,
                total: estimate.total,
                cells,
                minus,
                rough: Some(estimate.is_rough),
            }
        })
    }
}
