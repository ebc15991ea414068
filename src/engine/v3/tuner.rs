//! Tuning v3's weights by self-play: each round plays games, and fits the evaluation to what
//! the search and the result then said of their positions.

use std::array::from_fn;

use fearless_simd::prelude::*;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::features::{FEATURES, WeightPhase, features};
use super::search::V3;
use super::spec::V3Spec;
use super::weights::V3Weights;
use crate::base::cpu::dispatch;
use crate::base::dice::Key;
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
    /// Those of the last round, or else those to start from.
    pub weights: V3Weights,
    pub seed: u64,
}

/// A position that a game has led to. A journal stores it.
#[derive(Serialize, Deserialize)]
pub struct Observation {
    /// The number of its [`WeightPhase`].
    phase: u8,
    /// Of each feature, for the side to move and for the other.
    counts: [[i8; FEATURES.len()]; 2],
    /// The side to move's expected score.
    target: f32,
}

impl Tuner {
    pub fn player(&self, resources: &Resources) -> V3 {
        V3::new(&self.player, self.weights.clone(), self.variant.rules, resources)
    }

    /// Ends a round. It works on the threads of the current pool.
    pub fn learn(&mut self, observations: &[Observation]) {
        self.weights.0.par_iter_mut().enumerate().for_each(|(phase, weights)| {
            let of_phase: Vec<_> =
                observations.iter().filter(|seen| usize::from(seen.phase) == phase).collect();
            fit(weights.as_flattened_mut(), &of_phase);
        });
    }

    /// Plays one game, and keeps the positions in which the evaluation has the last word.
    pub fn observe(
        &self,
        search: &mut V3,
        round: u64,
        number: u64,
        resources: &Resources,
    ) -> Vec<Observation> {
        let key = Key::new(self.seed, &format!("round {round} of tuning {}", self.variant));
        let mut dice = key.stream(number);
        let mut game = Game::new(self.variant);
        let mut seen = Vec::new();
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
                phase: WeightPhase::of(game.rules(), position) as u8,
                counts: [0, 1]
                    .map(|side| from_fn(|term| counts.as_flattened()[2 * term + side] as i8)),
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
            let counts: [f64; TERMS] =
                from_fn(|term| observation.counts.as_flattened()[term].into());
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
