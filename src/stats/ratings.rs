//! Ratings from one joint fit: Bradley–Terry with Davidson's draws and a first-move term.
//!
//! With `d` the first player's rating, less the second's, plus the value of moving first, the
//! odds of first winning, a draw and second winning are `exp(d/2) : exp(draws) : exp(-d/2)`.

use std::f64::consts::{LN_10, SQRT_2};

use rayon::prelude::*;
use statrs::function::erf::erfc;

use super::interval::{Confidence, Interval, normal_quantile};
use super::linear::{NewtonSystem, take_step};
use crate::dice::{Dice, Key};

const RESAMPLES: u64 = 1000;
const ELO_PER_UNIT: f64 = 400.0 / LN_10;

/// The games of one player moving first against another.
pub struct Meeting {
    pub first: usize,
    pub second: usize,
    /// First's wins, the draws and second's wins, in each group. A group holds the same openings
    /// in every meeting, so the bootstrap draws it for all of them at once.
    pub groups: Vec<[u64; 3]>,
}

pub struct League {
    pub players: usize,
    pub meetings: Vec<Meeting>,
    /// The player whose rating is zero. With none, the ratings average zero.
    pub anchor: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub elo: f64,
    pub interval: Interval,
}

impl League {
    /// Each player's rating and then the value of the first move, with percentile intervals.
    pub fn rate(&self, key: Key, confidence: Confidence) -> Vec<Rating> {
        let groups = self.meetings.iter().map(|meeting| meeting.groups.len()).max().unwrap_or(0);
        let was_played = |&group: &usize| {
            self.meetings.iter().any(|m| m.groups.get(group).is_some_and(|games| *games != [0; 3]))
        };
        let played: Vec<usize> = (0..groups).filter(was_played).collect();
        let start = vec![0.0; self.players + 2];
        let fit = self.fit(&self.counts(&vec![1; groups], || 0.5), start);

        let resample = |mut dice: Dice| {
            let mut times = vec![0; groups];
            played.iter().for_each(|_| times[*dice.pick(&played)] += 1);
            // The prior's half games are drawn too, from a Gamma(½), so that a player who has
            // never lost gets an interval that is open-ended in effect, not one of no width.
            let counts = self.counts(&times, || normal_quantile(dice.uniform()).powi(2) / 2.0);
            self.elos(&self.fit(&counts, fit.clone()))
        };
        let fits: Vec<_> =
            (0..RESAMPLES).into_par_iter().map(|i| resample(key.stream(i))).collect();
        // The bootstrap of few groups is too narrow, so the percentiles are taken further out.
        let size = played.len().max(2) as f64;
        let tail = erfc(confidence.t(size - 1.0) * (size / (size - 1.0)).sqrt() / SQRT_2) / 2.0;
        let rating = |(index, elo): (usize, f64)| {
            let mut spread: Vec<f64> = fits.iter().map(|fit| fit[index]).collect();
            spread.sort_by(f64::total_cmp);
            let cut = ((tail * (RESAMPLES + 1) as f64) as usize).saturating_sub(1);
            let (low, high) = (spread[cut], spread[spread.len() - 1 - cut]);
            Rating { elo, interval: Interval { low: low.min(elo), high: high.max(elo) } }
        };
        self.elos(&fit).into_iter().enumerate().map(rating).collect()
    }

    /// Each meeting's results with each group taken so many `times`, plus a weak prior that
    /// keeps the fit finite: about one win, one draw and one loss for each player.
    fn counts(&self, times: &[u64], mut prior: impl FnMut() -> f64) -> Vec<[f64; 3]> {
        let share = self.players as f64 / self.meetings.len() as f64;
        let count = |meeting: &Meeting| {
            let mut totals = [0; 3];
            for ([wins, draws, losses], n) in meeting.groups.iter().zip(times) {
                totals = [totals[0] + wins * n, totals[1] + draws * n, totals[2] + losses * n];
            }
            totals.map(|games| games as f64 + share * prior())
        };
        self.meetings.iter().map(count).collect()
    }

    /// Newton's method over the ratings, the first move and the draw term, in that order.
    fn fit(&self, counts: &[[f64; 3]], mut fit: Vec<f64>) -> Vec<f64> {
        let (first_move, draws) = (self.players, self.players + 1);
        for _ in 0..200 {
            // A slight pull towards zero fixes the level, which the games leave free.
            let NewtonSystem { mut slope, mut curve } =
                NewtonSystem::of_penalty(fit.iter().copied(), 1e-6);
            let draw_odds = fit[draws].exp();
            for (meeting, [wins, drawn, losses]) in self.meetings.iter().zip(counts) {
                let lead = (fit[meeting.first] - fit[meeting.second] + fit[first_move]) / 2.0;
                let (win, loss) = (lead.exp(), (-lead).exp());
                let total = win + draw_odds + loss;
                let (win, draw, loss) = (win / total, draw_odds / total, loss / total);
                let (games, edge) = (wins + drawn + losses, win - loss);
                let parts = [(meeting.first, 0.5), (meeting.second, -0.5), (first_move, 0.5)];
                for (i, sign) in parts {
                    slope[i] += sign * (wins - losses - games * edge);
                    for (j, other_sign) in parts {
                        curve[i][j] += sign * other_sign * games * (win + loss - edge * edge);
                    }

                    curve[draws][i] -= sign * games * edge * draw;
                }
                slope[draws] += drawn - games * draw;
                curve[draws][draws] += games * draw * (1.0 - draw);
            }
            let Some(step) = (NewtonSystem { slope, curve }).step() else { break };
            // A long step could overshoot where the likelihood is flat.
            if take_step(&mut fit, &step, 1.0) < 1e-7 {
                break;
            }
        }
        fit
    }

    fn elos(&self, fit: &[f64]) -> Vec<f64> {
        let ratings = &fit[..self.players];
        let mean = ratings.iter().sum::<f64>() / self.players as f64;
        let zero = self.anchor.map_or(mean, |anchor| ratings[anchor]);
        let units = ratings.iter().map(|rating| rating - zero).chain([fit[self.players]]);
        units.map(|unit| unit * ELO_PER_UNIT).collect()
    }
}
