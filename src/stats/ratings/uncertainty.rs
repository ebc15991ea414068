//! How far a rating may be from the truth: by the fit's curvature, or by how much the groups of
//! openings disagree, whichever is more.

use std::f64::consts::LN_10;
use std::ops::RangeInclusive;

use super::fit::RatingFit;
use super::league::League;
use crate::base::dice::Key;
use crate::stats::interval::{Confidence, Interval};

const ELO_PER_UNIT: f64 = 400.0 / LN_10;
/// The made-up wins of each player, for the estimate.
const PRIOR: f64 = 1.0;
/// The same for a second fit. So many would pull an interval away from a strong or a weak player.
const WEAK_PRIOR: f64 = 0.25;
/// In Elo, to either side.
const ROUGH_BEYOND: f64 = 400.0;
/// In Elo. Two fits that differ by less differ only in their rounding.
const NO_PULL: f64 = 1e-3;
/// Up to this many players each variance is worked out, and beyond it they are sampled together.
const MOST_WORKED_OUT: usize = 250;
const SAMPLES: u64 = 128;
/// Few groups show little of how much openings differ. So this many made-up ones are added.
const MADE_UP_GROUPS: f64 = 4.0;
/// In those, an opening moves the value of the first move as much as one game's luck does.
const OPENING_VARIANCE: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    pub interval: Interval,
    /// The games hardly bound it, so an end of its interval owes much to the prior.
    pub is_rough: bool,
}

impl League {
    /// The ratings with these numbers. The one after the last player's is the value of the first move.
    pub fn rate(
        &self,
        asked: RangeInclusive<usize>,
        key: Key,
        confidence: Confidence,
    ) -> Vec<Rating> {
        let fitted = |prior| self.intervals(&asked, prior, key, confidence);
        let (drawn_in, free) = rayon::join(|| fitted(PRIOR), || fitted(WEAK_PRIOR));
        let rating = |i: usize| {
            let ((elo, drawn_in), (free_elo, free)) = (drawn_in[i], free[i]);
            let (low, high) = match () {
                // With few games for each player, one fit overstates the first move and one understates it.
                () if i == self.players => {
                    (free.low.min(drawn_in.low), free.high.max(drawn_in.high))
                }
                // A player in the very middle has no way back in.
                () if (free_elo - elo).abs() < NO_PULL => (free.low, free.high),
                // The curvature is slight far out, which says little of the way back in.
                () if free_elo > elo => (free.low.max(drawn_in.low), free.high),
                () => (free.low, free.high.min(drawn_in.high)),
            };
            let interval = Interval { low: low.min(elo), high: high.max(elo) };
            Rating { elo, interval, is_rough: free.half_width() > ROUGH_BEYOND }
        };
        asked.map(rating).collect()
    }

    /// In Elo, the estimates of one fit with their symmetric intervals, where those are asked for.
    fn intervals(
        &self,
        asked: &RangeInclusive<usize>,
        prior: f64,
        key: Key,
        confidence: Confidence,
    ) -> Vec<(f64, Interval)> {
        let fit = RatingFit::new(self, prior);
        let variances = match self.players {
            ..=MOST_WORKED_OUT => self.variances(asked, &fit),
            _ => self.sampled_variances(&fit, key),
        };
        let mut reaches: Vec<_> =
            variances.iter().map(|variance| confidence.z() * variance.sqrt()).collect();
        if self.sampled_openings > 0 {
            let (variances, freedom) = self.variances_over_openings(&fit, variances);
            let t = confidence.t(freedom);
            (0..reaches.len()).for_each(|i| reaches[i] = reaches[i].max(t * variances[i].sqrt()));
        }
        let in_elo = |(value, reach): (f64, f64)| {
            (value * ELO_PER_UNIT, Interval::around(value * ELO_PER_UNIT, reach * ELO_PER_UNIT))
        };
        self.reported(fit.parameters).into_iter().zip(reaches).map(in_elo).collect()
    }

    fn variances(&self, asked: &RangeInclusive<usize>, fit: &RatingFit) -> Vec<f64> {
        let variance = |index: usize| {
            let mut push = vec![0.0; self.parameters()];
            push[index] = 1.0;
            if let Some(anchor) = self.anchor.filter(|_| index < self.players) {
                push[anchor] -= 1.0;
            }
            self.reported(fit.curvature.solve(push))[index]
        };
        let if_asked = |index| if asked.contains(&index) { variance(index) } else { 0.0 };
        (0..=self.players).map(if_asked).collect()
    }

    /// A parameter's variance with all others fixed is known, so only the rest of it is sampled.
    fn sampled_variances(&self, fit: &RatingFit, key: Key) -> Vec<f64> {
        let own = &fit.curvature.own;
        let mut variances: Vec<_> = own[..=self.players].iter().map(|own| 1.0 / own).collect();
        for sample in 0..SAMPLES {
            let slope = fit.curvature.random_slope(&mut key.stream(sample));
            for (i, error) in self.reported(fit.curvature.solve(slope.clone())).iter().enumerate() {
                variances[i] += (error - slope[i] / own[i]).powi(2) / SAMPLES as f64;
            }
        }
        self.anchor.inspect(|&anchor| variances[anchor] = 0.0);
        variances
    }

    /// From how far each group pulls the fit (the sandwich estimate), with its degrees of freedom.
    fn variances_over_openings(&self, fit: &RatingFit, mut expected: Vec<f64>) -> (Vec<f64>, f64) {
        let mut slopes: Vec<Vec<f64>> = Vec::new();
        for (meeting, odds) in self.meetings.iter().zip(&fit.odds) {
            for &(group, results) in &meeting.groups {
                slopes.resize(slopes.len().max(group + 1), Vec::new());
                slopes[group].resize(self.parameters(), 0.0);
                let slope = odds.slope(results.map(|games| games as f64));
                self.add_slope(meeting, slope, &mut slopes[group]);
            }
        }
        slopes.retain(|slope| !slope.is_empty());
        let groups = slopes.len() as f64;
        let pull = |slope| self.reported(fit.curvature.solve(slope));
        let pulls: Vec<_> = slopes.into_iter().map(pull).collect();
        let freedom = MADE_UP_GROUPS + groups - 1.0;
        expected[self.players] += OPENING_VARIANCE / groups.max(self.sampled_openings as f64);
        let variance = |(i, expected): (usize, &f64)| {
            let mean = pulls.iter().map(|pull| pull[i]).sum::<f64>() / groups;
            let scatter: f64 = pulls.iter().map(|pull| (pull[i] - mean).powi(2)).sum();
            (MADE_UP_GROUPS * expected + groups * scatter) / freedom
        };
        (expected.iter().enumerate().map(variance).collect(), freedom)
    }
}
