//! Simultaneous perturbation stochastic approximation, with Fishtest's schedule.
//!
//! Each pair of games moves every setting up for one engine and down for the other, by the toss of
//! a coin. The settings then take a step towards whichever engine has won.

use serde::{Deserialize, Serialize};

use super::parameter::Parameter;
use crate::base::dice::Key;
use crate::render::table::file_row;

/// Spall's exponents, by which the steps and the perturbations shrink.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// The last perturbation, as a share of the range.
const LAST_PERTURBATION: f64 = 0.05;

pub struct Spsa<'a> {
    parameters: &'a [Parameter],
    key: Key,
    pairs: u64,
    pub values: Vec<f64>,
    pub pairs_learnt: u64,
    /// The half points of `a` in the pairs since.
    pending: Vec<u8>,
    pub path: Vec<PathRow>,
}

/// Where a setting stood after so many games.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PathRow {
    pub games: u64,
    pub parameter: String,
    pub value: f64,
    pub least: f64,
    pub most: f64,
    /// The value as the engine would be given it.
    pub setting: f64,
}
file_row!(PathRow, "tuning.csv");

/// How one setting is moved for one pair.
struct Perturbation {
    /// For `a`, and so with its sign.
    size: f64,
    /// What is added before rounding down, so that a whole value is right on average.
    dither: f64,
}

impl<'a> Spsa<'a> {
    pub fn new(parameters: &'a [Parameter], values: Vec<f64>, pairs: u64, seed: u64) -> Self {
        let key = Key::new(seed, "perturbations");
        let mut spsa = Self {
            parameters,
            key,
            pairs,
            values,
            pairs_learnt: 0,
            pending: Vec::new(),
            path: Vec::new(),
        };
        spsa.mark_path();
        spsa
    }

    /// So many are played from the same values. That owes nothing to the threads, so neither does the result.
    pub fn pairs_in_a_step(&self) -> u64 {
        self.pairs.div_ceil(250).clamp(8, 256)
    }

    /// Of `a` and of `b`.
    pub fn settings(&self, pair: u64) -> [Vec<(String, String)>; 2] {
        [1.0, -1.0].map(|sign| {
            let all = self.parameters.iter().zip(&self.values).zip(self.perturbations(pair));
            all.map(|((parameter, value), Perturbation { size, dither })| {
                let value = value + sign * size;
                parameter.setting(if parameter.is_whole { (value + dither).floor() } else { value })
            })
            .collect()
        })
    }

    /// Takes the half points of `a` in the next pair, and tells whether the values have taken a step.
    pub fn add(&mut self, points: u8) -> bool {
        self.pending.push(points);
        let pending = self.pending.len() as u64;
        let ends_a_step =
            pending == self.pairs_in_a_step() || self.pairs_learnt + pending == self.pairs;
        if ends_a_step {
            self.learn();
            self.pairs_learnt += pending;
            self.mark_path();
        }
        ends_a_step
    }

    fn learn(&mut self) {
        let last = self.pairs as f64;
        // Fishtest's 0.002 suits 10,000 pairs. A shorter run needs longer steps to get anywhere.
        let last_rate = (20.0 / last).min(0.05);
        for (pair, points) in (self.pairs_learnt..).zip(std::mem::take(&mut self.pending)) {
            let number = (pair + 1) as f64;
            let step = last_rate * libm::pow(1.1 * last / (0.1 * last + number), ALPHA);
            let rate = step / libm::pow(last / number, 2.0 * GAMMA);
            for (at, Perturbation { size, .. }) in self.perturbations(pair).iter().enumerate() {
                let moved = self.values[at] + rate * size * (f64::from(points) - 2.0);
                self.values[at] = self.parameters[at].clamp(moved);
            }
        }
    }

    fn mark_path(&mut self) {
        let row = |(parameter, &value): (&Parameter, &f64)| PathRow {
            games: 2 * self.pairs_learnt,
            parameter: parameter.name.clone(),
            value,
            least: parameter.least,
            most: parameter.most,
            setting: parameter.rounded(value),
        };
        self.path.extend(self.parameters.iter().zip(&self.values).map(row));
    }

    fn perturbations(&self, pair: u64) -> Vec<Perturbation> {
        let mut dice = self.key.stream(pair);
        let growth = libm::pow(self.pairs as f64 / (pair + 1) as f64, GAMMA);
        let perturbation = |parameter: &Parameter| {
            let least = if parameter.is_whole { 0.5 } else { 0.0 };
            let size = growth * (LAST_PERTURBATION * parameter.span()).max(least);
            Perturbation { size: *dice.pick(&[size, -size]), dither: dice.uniform() }
        };
        self.parameters.iter().map(perturbation).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::dice::Dice;

    #[test]
    fn it_finds_the_top_of_a_noisy_hill() {
        let parameters = ["x=-100..100", "y=0.0..1.0", "z=1..6"].map(|it| it.parse().unwrap());
        let top = [40.0, 0.2, 5.0];
        let height = |settings: &Vec<(String, String)>| -> f64 {
            let values = settings.iter().map(|it| it.1.parse::<f64>().unwrap());
            let all = values.zip(top).zip(&parameters);
            all.map(|((value, top), it): (_, &Parameter)| -((value - top) / it.span()).powi(2))
                .sum()
        };
        for seed in 0..5 {
            let mut spsa = Spsa::new(&parameters, vec![0.0, 0.5, 3.0], 10_000, seed);
            let mut dice = Dice::new(seed);
            for pair in 0..10_000 {
                let [a, b] = spsa.settings(pair).each_ref().map(height);
                let mut play = |_| 2 * u8::from(dice.chance((0.5 + 3.0 * (a - b)).clamp(0.0, 1.0)));
                spsa.add((0..2).map(&mut play).sum());
            }
            for ((value, top), parameter) in spsa.values.iter().zip(top).zip(&parameters) {
                assert!((value - top).abs() < 0.05 * parameter.span(), "{parameter}: {value}");
            }
        }
    }
}
