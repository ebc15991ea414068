//! The true values in `results/solved/`, built into the binary so that no solve is needed.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::game::{Position, Side, Symmetry, Variant};
use crate::solve::OpeningValue;

const OPENINGS: [(&str, &str); 2] = [
    ("morabaraba", include_str!("../../results/solved/morabaraba/openings.csv")),
    ("nine-mens-morris", include_str!("../../results/solved/nine-mens-morris/openings.csv")),
];
const STARTS: &str = include_str!("../../results/solved/starts.csv");

/// The value of the empty board for first, under one set of rules.
#[derive(Default, Serialize, Deserialize)]
pub struct StartValue {
    pub diagonals: bool,
    pub full_board: String,
    pub pieces: u32,
    pub value: String,
}

pub fn start_values() -> Vec<StartValue> {
    rows(STARTS).collect()
}

fn rows<R: DeserializeOwned + 'static>(text: &'static str) -> impl Iterator<Item = R> {
    let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
    rows.map(|row| row.expect("the built-in files are well formed"))
}

/// Who wins with perfect play, in the first turns of one game.
pub struct SolvedOpenings {
    pub variant: Variant,
    values: FxHashMap<Position, String>,
}

impl SolvedOpenings {
    pub fn all() -> Vec<Self> {
        let read = |(name, text): (&str, _)| {
            let variant: Variant = name.parse().expect("a built-in variant");
            let entry = |row: OpeningValue| {
                (variant.position(&row.position).expect("a built-in position"), row.value)
            };
            Self { variant, values: rows(text).map(entry).collect() }
        };
        OPENINGS.map(read).into()
    }

    /// `None` for a position that lies too far in. The inner `None` is a draw.
    pub fn winner(&self, position: Position) -> Option<Option<Side>> {
        let mover = position.side_to_move();
        Some(match &**self.values.get(&self.canonical(position))? {
            "win" => Some(mover),
            "loss" => Some(!mover),
            _ => None,
        })
    }

    /// The shares of first's wins, draws and second's wins after so many random turns. Every
    /// sequence is as likely as another, as nobody can close a mill this early.
    pub fn shares_after(&self, turns: u32) -> Option<[f64; 3]> {
        let rules = &self.variant.rules;
        let mut sequences = FxHashMap::from_iter([(rules.start(), 1_u32)]);
        for _ in 0..turns {
            for (position, count) in std::mem::take(&mut sequences) {
                for turn in rules.turns(position) {
                    let next = self.canonical(rules.after(position, turn));
                    *sequences.entry(next).or_default() += count;
                }
            }
        }
        let (mut counts, all) = ([0; 3], sequences.values().sum::<u32>());
        for (position, count) in sequences {
            let results = [Some(Side::First), None, Some(Side::Second)];
            let winner = self.winner(position)?;
            counts[results.into_iter().find_position(|&it| it == winner)?.0] += count;
        }
        Some(counts.map(|count| f64::from(count) / f64::from(all)))
    }

    fn canonical(&self, position: Position) -> Position {
        Symmetry::canonical(&self.variant.rules.board, position).0
    }
}
