//! The curvature of the log-likelihood. It is kept meeting by meeting and never as a matrix, so
//! that its cost follows the number of games and not the square of the number of players.

use itertools::Itertools;

use super::league::League;
use crate::base::dice::Dice;

/// A solution is close enough when this share of its error is left.
const TOLERANCE: f64 = 1e-4;
/// With fewer, the order of elimination is not worth choosing.
const MANY_PLAYERS: usize = 250;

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

/// A rough, sparse Cholesky factor of the curvature in the ratings (Kyng and Sachdeva 2016). With
/// it, solving takes a few dozen steps for a league of any shape, even a long ladder.
struct Elimination {
    /// In the order of elimination.
    steps: Vec<EliminatedPlayer>,
}

struct EliminatedPlayer {
    player: usize,
    weight: f64,
    /// The players that were still linked to it, with their shares of its weight.
    links: Vec<(usize, f64)>,
}

impl Elimination {
    /// `links` are two players and the curvature in the difference of their ratings.
    fn new(players: usize, links: impl Iterator<Item = (usize, usize, f64)>) -> Self {
        let (mut dice, mut places) = (Dice::new(1), Vec::from_iter(0..players));
        dice.shuffle(&mut places);
        let links: Vec<_> = links.collect();
        if players > MANY_PLAYERS {
            put_leaves_first(&mut places, &links);
        }
        // Each link is kept by the one of its players who is eliminated first.
        let mut kept = vec![Vec::new(); players];
        let keep = |kept: &mut [Vec<(usize, f64)>], a: usize, b: usize, weight: f64| {
            let (first, other) = if places[a] < places[b] { (a, b) } else { (b, a) };
            kept[first].push((other, weight));
        };
        links.into_iter().for_each(|(a, b, weight)| keep(&mut kept, a, b, weight));
        let mut order = vec![0; players];
        (0..players).for_each(|player| order[places[player]] = player);

        let mut steps = Vec::new();
        for &player in &order[..players - 1] {
            let links = merged(std::mem::take(&mut kept[player]));
            let mut weight = 0.0;
            let sums: Vec<f64> = links
                .iter()
                .map(|link| {
                    weight += link.1;
                    weight
                })
                .collect();
            // Exact elimination would link all of them to each other. One link each has the same mean.
            for (i, &(one, own)) in links.iter().enumerate().skip(1) {
                let drawn = dice.uniform() * sums[i - 1];
                let other = links[sums.partition_point(|&sum| sum < drawn)].0;
                keep(&mut kept, one, other, own * sums[i - 1] / weight);
            }
            let links = links.iter().map(|&(other, own)| (other, own / weight)).collect();
            steps.push(EliminatedPlayer { player, weight, links });
        }
        Self { steps }
    }

    /// Turns a slope in the ratings into about the change that levels it.
    fn level(&self, values: &mut [f64]) {
        for step in &self.steps {
            let slope = values[step.player];
            step.links.iter().for_each(|&(other, share)| values[other] += share * slope);
        }
        // The last player is left at zero, where the slopes' sum has brought it.
        for step in self.steps.iter().rev() {
            let mut change = values[step.player] / step.weight;
            step.links.iter().for_each(|&(other, share)| change += share * values[other]);
            values[step.player] = change;
        }
    }
}

/// A player with one opponent is eliminated exactly, so that a gauntlet takes only a few steps.
fn put_leaves_first(places: &mut [usize], links: &[(usize, usize, f64)]) {
    let pairings = links.iter().map(|&(a, b, _)| [a.min(b), a.max(b)]).unique();
    let opponents = pairings.flatten().counts();
    let order = (0..places.len())
        .sorted_by_key(|player| (opponents.get(player) > Some(&1), places[*player]));
    order.enumerate().for_each(|(place, player)| places[player] = place);
}

/// One link to each player, the heaviest first.
fn merged(mut links: Vec<(usize, f64)>) -> Vec<(usize, f64)> {
    sort(&mut links, |a, b| a.0.cmp(&b.0));
    links.dedup_by(|next, kept| {
        next.0 == kept.0 && {
            kept.1 += next.1;
            true
        }
    });
    sort(&mut links, |a, b| b.1.total_cmp(&a.1));
    links
}

/// Stable, so that every platform adds the weights up in the same order.
fn sort(links: &mut [(usize, f64)], order: fn(&(usize, f64), &(usize, f64)) -> std::cmp::Ordering) {
    links.sort_by(order);
}
