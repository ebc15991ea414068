//! Published figures against measured ones.

use super::cell::CellResult;
use super::measurement::measure;
use super::study::PublishedStudy;
use crate::base::input::{named, serde_by_name};
use crate::experiment::definition::{Claim, Expectation, Measurement};
use crate::render::table::{Bounds, Unit, counted, percent, thousands};
use crate::stats::{Confidence, Inference, Interval, IntervalEstimate, Method};

/// From the worst for a claim to the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Differs,
    #[default]
    Inconclusive,
    Consistent,
}
named!(Verdict, "verdict":
    "consistent" => Consistent, "inconclusive" => Inconclusive, "differs" => Differs,
);
serde_by_name!(Verdict);

#[derive(Clone, Debug)]
pub struct Judgement {
    pub claim: Claim,
    pub estimate: IntervalEstimate,
    /// The games played for the estimate, whether or not its metric counts them.
    pub games: u64,
    /// The shares that a study of the published size would be expected to find.
    pub predicted: Option<Interval>,
    pub verdict: Verdict,
    pub reason: String,
}

/// The verdict on a claim. One that must hold in each cell is shown by its weakest.
pub fn judge(claim: &Claim, results: &[CellResult], inference: Inference) -> Judgement {
    let judge_by = |measurement: &Measurement| {
        let games = measurement.all_cells().map(|cell| results[cell].tally.games).sum();
        Judgement::new(claim, measure(measurement, results, inference), games, inference.confidence)
    };
    let cells = &claim.measurement.cells;
    if !claim.each || cells.len() == 1 {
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
    let mut weakest = (cells.iter().map(|cell| judge_by(&in_cell(cell))))
        .min_by(|a, b| a.verdict.cmp(&b.verdict).then(support(a).total_cmp(&support(b))))
        .expect("a claim has a cell");
    weakest.reason += &format!(" That is the weakest of its {} cells.", cells.len());
    weakest
}

impl Judgement {
    fn new(claim: &Claim, estimate: IntervalEstimate, games: u64, confidence: Confidence) -> Self {
        let (claim, verdict) = (claim.clone(), Verdict::Inconclusive);
        let mut this =
            Self { claim, estimate, games, predicted: None, verdict, reason: String::new() };
        let study = this.published_study(confidence);
        (this.verdict, this.reason) = match (&study, this.claim.expectation, estimate.interval) {
            (Some(study), ..) => against_figure(study, this.claim.published_n),
            (_, Expectation::Above(bound), Some(interval)) => this.against_bound(interval, bound, true),
            (_, Expectation::Below(bound), Some(interval)) => this.against_bound(interval, bound, false),
            _ if estimate.method == Method::Deterministic => {
                (verdict, "The games have no randomness, so they only repeat each other and give no interval.".into())
            }
            _ => (verdict, "Too few games count towards this metric to give an interval.".into()),
        };
        Self { predicted: study.map(|study| study.predicted(this.claim.published_n)), ..this }
    }

    /// `None` unless the claim is a figure, and ours has an interval.
    pub fn published_study(&self, confidence: Confidence) -> Option<PublishedStudy> {
        let Expectation::Published(published) = self.claim.expectation else { return None };
        let IntervalEstimate { value, interval, total, effective, .. } = self.estimate;
        let is_among_decided = self.claim.measurement.metric.is_among_decided();
        let counted_share = if is_among_decided { total as f64 / self.games as f64 } else { 1.0 };
        Some(PublishedStudy {
            published,
            ours: interval.and(value)?,
            effective,
            counted_share,
            confidence,
        })
    }

    fn against_bound(
        &self,
        interval: Interval,
        bound: f64,
        claims_above: bool,
    ) -> (Verdict, String) {
        let (is_above, shown) =
            (interval.low > bound, self.claim.measurement.unit().exactly(bound));
        let side = if is_above { "above" } else { "below" };
        match is_above == claims_above {
            _ if interval.contains(bound) => (
                Verdict::Inconclusive,
                format!("Our interval includes {shown}, so the truth may lie on either side."),
            ),
            true => (
                Verdict::Consistent,
                format!("Our whole interval lies {side} {shown}, as claimed."),
            ),
            false => (
                Verdict::Differs,
                format!("Our whole interval lies {side} {shown}, against the claim."),
            ),
        }
    }
}

fn against_figure(study: &PublishedStudy, games: u64) -> (Verdict, String) {
    let (Interval { low, high }, is_inside) = (study.predicted(games), study.is_predicted(games));
    let [low, high] = [low, high].map(|end| Unit::Percent.round(Bounds::bare(end)));
    let place = format!(
        "The published {} lies {} the {low} to {high} that we predict for a study of {} games",
        percent(study.published),
        if is_inside { "within" } else { "outside" },
        thousands(games)
    );
    match study.our_size() {
        _ if !is_inside => (Verdict::Differs, place + "."),
        ours if ours >= games => (Verdict::Consistent, place + "."),
        ours => (
            Verdict::Inconclusive,
            format!("{place}, but our own are worth only {}.", counted(ours, "independent game")),
        ),
    }
}
