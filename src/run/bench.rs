//! Fixed workloads on one core, to time this build and to tell whether its search has changed.

use std::time::Instant;

use itertools::Itertools;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::cpu::Cpu;
use crate::base::error::Result;
use crate::engine::Resources;
use crate::experiment::definition::{Experiment, Fields};
use crate::run::tournament::Players;

pub struct Workload {
    pub name: &'static str,
    variant: &'static str,
    engine: &'static str,
    opening_turns: u32,
    games: u64,
}

const fn workload(
    name: &'static str,
    variant: &'static str,
    engine: &'static str,
    opening_turns: u32,
    games: u64,
) -> Workload {
    Workload { name, variant, engine, opening_turns, games }
}

pub const WORKLOADS: [Workload; 8] = [
    workload("random-morabaraba", "morabaraba", "random", 0, 500_000),
    workload("random-nine", "nine-mens-morris", "random", 0, 500_000),
    workload("easy", "morabaraba", "easy", 4, 4000),
    workload("medium", "morabaraba", "medium", 4, 2000),
    workload("medium-nine", "nine-mens-morris", "medium", 4, 1000),
    workload("hard", "morabaraba", "hard", 4, 200),
    workload("v3", "morabaraba", "v3:nodes=20000", 4, 20),
    workload("mcts", "morabaraba", "mcts", 4, 20),
];

#[derive(Default, Serialize)]
pub struct Timing {
    workload: &'static str,
    games: u64,
    games_per_second: f64,
    turns_per_second: u64,
    /// It changes with any change to the search, also one that leaves the games as they are.
    nodes: u64,
    /// A hash of every turn of every game, which must never change.
    fingerprint: String,
    instruction_set: &'static str,
}

impl Workload {
    /// Self-play through the same code as a tournament's, starting from an empty cache.
    pub fn time(&self, games: Option<u64>, cpu: Cpu) -> Result<Timing> {
        let mut fields = Fields::default();
        fields.set_flag("variant", Some(self.variant));
        fields.set_flag("a", Some(self.engine));
        fields.set_flag("opening_turns", Some(self.opening_turns));
        let (experiment, resources) = (Experiment::new(&fields)?, Resources::new(cpu));
        let began = Instant::now();
        let mut players = Players::new(&experiment.cells[0], experiment.plan.seed, &resources);
        let games = games.unwrap_or(self.games).next_multiple_of(2);
        let (mut turns, mut fingerprint) = (0, 0);
        for pairs in &(0..games / 2).chunks(256) {
            for record in players.play(pairs, false).pairs().flat_map(|pair| pair.records) {
                turns += u64::from(record.turns.unwrap_or(0));
                fingerprint =
                    xxh3_64_with_seed(&record.fingerprint.unwrap_or(0).to_le_bytes(), fingerprint);
            }
        }
        let seconds = began.elapsed().as_secs_f64();
        Ok(Timing {
            workload: self.name,
            games,
            games_per_second: (10.0 * games as f64 / seconds).round() / 10.0,
            turns_per_second: (turns as f64 / seconds) as u64,
            nodes: players.nodes(),
            fingerprint: format!("{fingerprint:016x}"),
            instruction_set: cpu.name,
        })
    }
}
