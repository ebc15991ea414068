//! The table of a run that rates engines on a scale.

use serde::{Deserialize, Serialize};

use crate::engine::PlayerName;
use crate::experiment::results::findings::Findings;
use crate::experiment::results::standings::{Standing, Step};
use crate::render::table::{Bounds, file_row};
use crate::stats::IntervalEstimate;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StandingRow {
    pub engine: PlayerName,
    pub scale: String,
    rating: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    pub games: u64,
    change: Option<f64>,
    change_low: Option<f64>,
    change_high: Option<f64>,
    pub step: Option<Step>,
    score: Option<f64>,
    pub forfeits: u64,
    confidence: f64,
    rough: bool,
    pub subject: String,
}
file_row!(StandingRow, "rating.csv");

impl StandingRow {
    pub fn all(findings: &Findings) -> Vec<Self> {
        let Some(plan) = &findings.plan.rating else { return Vec::new() };
        let ladder = plan.scale.ladder();
        let row = |standing: &Standing| {
            let placement = standing.placement.as_ref();
            let rating = placement.map(|placement| ladder.as_reported(placement.rating));
            let [bounds, change] = [rating, standing.change].map(to_a_decimal);
            Self {
                engine: standing.entrant.engine.clone(),
                scale: plan.scale.name.clone(),
                rating: bounds.estimate,
                low: bounds.low,
                high: bounds.high,
                games: standing.games,
                change: change.estimate,
                change_low: change.low,
                change_high: change.high,
                step: standing.step,
                score: placement.map(|placement| placement.score()),
                forfeits: standing.forfeits,
                confidence: findings.plan.inference.confidence.level(),
                rough: rating.is_some_and(|rating| rating.is_rough),
                subject: standing.entrant.subject.clone(),
            }
        };
        findings.standings.iter().map(row).collect()
    }

    pub fn rating(&self) -> Bounds {
        Bounds { estimate: self.rating, low: self.low, high: self.high }
    }

    pub fn change(&self) -> Bounds {
        Bounds { estimate: self.change, low: self.change_low, high: self.change_high }
    }
}

/// The rungs themselves are not known to more digits.
fn to_a_decimal(estimate: Option<IntervalEstimate>) -> Bounds {
    estimate.map(Bounds::from).unwrap_or_default().map(|elo| (elo * 10.0).round() / 10.0)
}
