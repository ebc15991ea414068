//! Tuning v3's weights by self-play: each round plays games, and fits the evaluation to what
//! the search and the result then said of their positions.

use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::features::{FEATURES, WeightPhase, features};
use super::search::V3;
use super::spec::V3Spec;
use super::weights::V3Weights;
use crate::base::cpu::dispatch;
use crate::base::dice::Key;
use crate::base::progress::Progress;
use crate::engine::common::resources::Resources;
use crate::engine::random::playout::play_randomly;
use crate::game::{Game, Position, Variant};
use crate::stats::{NewtonSystem, take_step};

const TERMS: usize = 2 * FEATURES.len();
/// The score at which the odds of winning are e to 1.
const SCALE: f64 = 100.0;
/// How much of a position's target is the game's result. The rest is its search's score.
const RESULT_SHARE: f64 = 0.5;
/// Pulls each weight towards the last round's, which settles those that the games say little about.
const INERTIA: f64 = 20.0;

pub struct Tuner {
    pub variant: Variant,
    pub player: V3Spec,
    /// Those to start from.
    pub weights: V3Weights,
    pub games: u64,
    pub seed: u64,
}

struct Observation {
    phase: WeightPhase,
    counts: [i8; TERMS],
    /// The side to move's expected score.
    target: f32,
}

impl Tuner {
    pub fn tune(
        mut self,
        rounds: u64,
        resources: &Resources,
        progress: &dyn Progress,
    ) -> V3Weights {
        let rules = self.variant.rules;
        progress.expect(rounds * self.games);
        for round in 0..rounds {
            let key = Key::new(self.seed, &format!("round {round} of tuning {}", self.variant));
            let player = || V3::new(&self.player, self.weights.clone(), rules, resources);
            let games = (0..self.games).into_par_iter().map_init(player, |search, number| {
                progress.advance(1);
                self.observe(search, key, number, resources)
            });
            let observations: Vec<Observation> = games.flatten_iter().collect();
            self.weights.0.par_iter_mut().enumerate().for_each(|(phase, weights)| {
                let of_phase: Vec<_> =
                    observations.iter().filter(|seen| seen.phase as usize == phase).collect();
                fit(weights.as_flattened_mut(), &of_phase);
            });
        }
        self.weights
    }

    /// Plays one game, and keeps the positions in which the evaluation has the last word.
    fn observe(
        &self,
        search: &mut V3,
        key: Key,
        number: u64,
        resources: &Resources,
    ) -> Vec<Observation> {
        let (mut game, mut dice, mut seen) =
            (Game::new(self.variant), key.stream(number), Vec::new());
        // Openings of many lengths, so that lopsided positions and every phase come up.
        let longest = if number.is_multiple_of(4) { 60 } else { 10 };
        play_randomly(resources.cpu, &mut game, 2 + dice.below(longest), &mut dice);
        search.forget();
        while game.outcome().is_none() && game.recent().len() < 40 {
            let (position, mut turns) = (game.position(), game.legal_turns());
            dice.shuffle(&mut turns);
            let (turn, score) = search.best_turn(&game, turns);
            if turn.shot().is_none() {
                seen.push((position, score));
            }
            game.play_legal(turn);
        }
        let winner = game.outcome().and_then(|outcome| outcome.winner);
        let observation = |(position, score): (Position, i32)| {
            let result = winner.map_or(0.5, |side| f64::from(side == position.side_to_move()));
            let counts = dispatch!(resources.cpu, simd => features(simd, game.rules(), position).map(|lanes| lanes.to_array()));
            Observation {
                phase: WeightPhase::of(game.rules(), position),
                counts: std::array::from_fn(|term| {
                    counts.as_flattened()[2 * (term % FEATURES.len()) + term / FEATURES.len()] as i8
                }),
                target: (RESULT_SHARE * result
                    + (1.0 - RESULT_SHARE) * logistic(f64::from(score) / SCALE))
                    as f32,
            }
        };
        seen.into_iter().map(observation).collect()
    }
}

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

/// Logistic regression by Newton's method.
fn fit(weights: &mut [i16], observations: &[&Observation]) {
    let start: Vec<_> = weights.iter().map(|&weight| f64::from(weight) / SCALE).collect();
    let mut fitted = start.clone();
    for _ in 0..8 {
        let offsets = fitted.iter().zip(&start).map(|(now, before)| now - before);
        let mut system = NewtonSystem::of_penalty(offsets, INERTIA);
        for observation in observations {
            let counts = observation.counts.map(f64::from);
            let expected = logistic(counts.iter().zip(&fitted).map(|(n, weight)| n * weight).sum());
            for (term, count) in counts.iter().enumerate().filter(|(_, count)| **count != 0.0) {
                system.slope[term] += (f64::from(observation.target) - expected) * count;
                let row = system.curve[term][..=term].iter_mut().zip(counts);
                row.for_each(|(sum, other)| *sum += expected * (1.0 - expected) * count * other);
            }
        }
        let Some(step) = system.step() else { break };
        take_step(&mut fitted, &step, 0.5);
    }
    for (weight, value) in weights.iter_mut().zip(&fitted) {
        *weight = (value * SCALE).round().clamp(-10_000.0, 10_000.0) as i16;
    }
}
