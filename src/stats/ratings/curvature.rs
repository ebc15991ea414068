//! The curvature of the log-likelihood. It is kept meeting by meeting and never as a matrix, so
//! that its cost follows the number of games and not the square of the number of players.

use super::elimination::Elimination;
use super::league::League;
use crate::base::dice::Dice;

/// A solution is close enough when this share of its error is left.
const TOLERANCE: f64 = 1e-4;

pub struct Curvature<'a> {
    league: &'a League,
    /// For each meeting: in its lead, across, and in the draw term.
    parts: Vec<[f64; 3]>,
    /// In each parameter alone.
    pub own: Vec<f64>,
    elimination: Elimination,
}

impl<'a> Curvature<'a> {
    pub fn new(league: &'a League, parts: Vec<[f64; 3]>) -> Self {
        let mut own = vec![0.0; league.parameters()];
        for (meeting, &[lead, _, draws]) in league.meetings.iter().zip(&parts) {
            league.add_slope(meeting, [lead, draws], &mut own);
            if meeting.first != meeting.second {
                own[meeting.second] += 2.0 * lead;
            }
        }
        let links =
            league.meetings.iter().zip(&parts).map(|(it, part)| (it.first, it.second, part[0]));
        let elimination = Elimination::new(league.players, links.filter(|link| link.0 != link.1));
        Self { league, parts, own, elimination }
    }

    /// The change of slope that a change of the parameters brings.
    fn times(&self, change: &[f64]) -> Vec<f64> {
        let mut slope = vec![0.0; change.len()];
        for (meeting, &[in_lead, across, in_draws]) in self.league.meetings.iter().zip(&self.parts)
        {
            let [lead, draws] = self.league.terms(meeting, change);
            let parts = [in_lead * lead + across * draws, across * lead + in_draws * draws];
            self.league.add_slope(meeting, parts, &mut slope);
        }
        slope
    }

    /// A change of the parameters that levels a slope, by conjugate gradients.
    pub fn solve(&self, mut left: Vec<f64>) -> Vec<f64> {
        // The games leave the level of the ratings free, so a slope in it could never be levelled.
        let ratings = &mut left[..self.league.players];
        let tilt = ratings.iter().sum::<f64>() / ratings.len() as f64;
        ratings.iter_mut().for_each(|slope| *slope -= tilt);

        let size = left.len();
        let (mut change, mut direction) = (vec![0.0; size], vec![0.0; size]);
        let (mut first_error, mut last_error) = (0.0_f64, f64::INFINITY);
        for _ in 0..1000 {
            let mut guess = left.clone();
            self.elimination.level(&mut guess);
            (self.league.players..size).for_each(|i| guess[i] /= self.own[i]);
            let error: f64 = (0..size).map(|i| left[i] * guess[i]).sum();
            first_error = first_error.max(error);
            if error <= (first_error * TOLERANCE * TOLERANCE).max(1e-24) {
                break;
            }
            for i in 0..size {
                direction[i] = guess[i] + error / last_error * direction[i];
            }
            let bend = self.times(&direction);
            let length = error / (0..size).map(|i| direction[i] * bend[i]).sum::<f64>();
            for i in 0..size {
                change[i] += length * direction[i];
                left[i] -= length * bend[i];
            }
            last_error = error;
        }
        change
    }

    /// A random slope that varies as much as the games' luck would make it.
    pub fn random_slope(&self, dice: &mut Dice) -> Vec<f64> {
        let mut slope = vec![0.0; self.own.len()];
        for (meeting, &[in_lead, across, in_draws]) in self.league.meetings.iter().zip(&self.parts)
        {
            let [a, b] = *dice.pick(&[[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]);
            let (lead, shared) = (in_lead.sqrt(), across / in_lead.sqrt());
            let rest = (in_draws - shared * shared).max(0.0).sqrt();
            self.league.add_slope(meeting, [a * lead, a * shared + b * rest], &mut slope);
        }
        slope
    }
}
