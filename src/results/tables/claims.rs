//! The tables of claims and contrasts.

use serde::{Deserialize, Serialize};

use crate::experiment::Expectation;
use crate::input::{Name, Named};
use crate::measure::Metric;
use crate::results::findings::Findings;
use crate::results::verdict::{Judgement, Verdict, measure};
use crate::stats::{Interval, Method};
use crate::table::{Bounds, FileRow};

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
}

impl FileRow for ClaimRow {
    const FILE: &str = "claims.csv";
}

impl ClaimRow {
    pub fn all(findings: &Findings) -> impl Iterator<Item = Self> {
        findings.judgements.iter().map(Self::new)
    }

    fn new(Judgement { claim, estimate, predicted, verdict }: &Judgement) -> Self {
        let [published, above, below] = match claim.expectation {
            Expectation::Published(share) => [Some(share), None, None],
            Expectation::Above(bound) => [None, Some(bound), None],
            Expectation::Below(bound) => [None, None, Some(bound)],
        };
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
        }
    }

    pub fn predicted(&self) -> Option<Interval> {
        Some(Interval { low: self.predicted_low?, high: self.predicted_high? })
    }

    pub fn is_share(&self) -> bool {
        self.metric.meaning().is_some_and(|metric| metric.is_share())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct ContrastRow {
    pub contrast: String,
    pub metric: Metric,
    pub bounds: Bounds,
    confidence: f64,
    method: Method,
    total: u64,
}

impl FileRow for ContrastRow {
    const FILE: &str = "contrasts.csv";
}

impl ContrastRow {
    pub fn all(findings: &Findings) -> impl Iterator<Item = Self> {
        let inference = findings.plan.inference;
        findings.plan.contrasts.iter().map(move |contrast| {
            let estimate = measure(&contrast.measurement, &findings.results, inference);
            Self {
                contrast: contrast.name.clone(),
                metric: contrast.measurement.metric,
                bounds: estimate.into(),
                confidence: inference.confidence.level(),
                method: estimate.method,
                total: estimate.total,
            }
        })
    }
}
