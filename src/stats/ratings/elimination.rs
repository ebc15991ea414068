//! A rough, sparse Cholesky factor of the curvature in the ratings (Kyng and Sachdeva 2016). With
//! it, solving takes a few dozen steps for a league of any shape, even a long ladder.

use crate::base::dice::Dice;

pub struct Elimination {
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
    pub fn new(players: usize, links: impl Iterator<Item = (usize, usize, f64)>) -> Self {
        let (mut dice, mut places) = (Dice::new(1), Vec::from_iter(0..players));
        dice.shuffle(&mut places);
        // Each link is kept by the one of its players who is eliminated first.
        let mut kept = vec![Vec::new(); players];
        let keep = |kept: &mut [Vec<(usize, f64)>], a: usize, b: usize, weight: f64| {
            let (first, other) = if places[a] < places[b] { (a, b) } else { (b, a) };
            kept[first].push((other, weight));
        };
        links.for_each(|(a, b, weight)| keep(&mut kept, a, b, weight));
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
    pub fn level(&self, values: &mut [f64]) {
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
