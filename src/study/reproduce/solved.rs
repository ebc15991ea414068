//! The true values in `results/solved/`, built into the binary so that no solve is needed.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::experiment::definition::Plan;
use crate::game::{Position, Side, Symmetry, Variant};
use crate::render::table::built_in_rows;
use crate::solve::OpeningValue;
use crate::study::blunders;
use crate::study::report::Section;

const OPENINGS: [(&str, &str); 2] = [
    ("morabaraba", include_str!("../../../data/solved/morabaraba/openings.csv")),
    ("nine-mens-morris", include_str!("../../../data/solved/nine-mens-morris/openings.csv")),
];
const STARTS: &str = include_str!("../../../data/solved/starts.csv");
const COURSE: &str = include_str!("../../../data/solved/course/course.csv");
const BLUNDERS: &str = include_str!("../../../data/solved/blunders-whole/blunders.csv");
const PARITY: &str = include_str!("../../../data/solved/blunders-whole/blunder_parity.csv");

/// The value of the empty board for first, under one set of rules.
#[derive(Default, Serialize, Deserialize)]
pub struct StartValue {
    pub diagonals: bool,
    pub full_board: String,
    pub pieces: u32,
    pub value: String,
}

pub fn start_values() -> Vec<StartValue> {
    built_in_rows(STARTS)
}

/// The studies that judge whole games by the tables, as they were measured for `results/solved/`.
pub fn studies(plan: &Plan) -> impl Iterator<Item = Section> {
    let course = blunders::course_section_of(built_in_rows(COURSE), plan).map(|section| Section {
        question: "Who holds the win as Morabaraba goes on at the medium level?".into(),
        ..section
    });
    let mut errors = blunders::section_of(built_in_rows(BLUNDERS), &built_in_rows(PARITY), plan);
    if let Some(errors) = &mut errors {
        errors.figures.retain(|figure| figure.name.contains("phases"));
    }
    let note = "This needs the solved tables, so it is not measured again here. It is the study in \
        results/solved/, which scripts/solved.sh makes.";
    [course, errors].into_iter().flatten().update(move |section| {
        section.paragraphs.push(note.into());
        section.files().for_each(|file| *file = None);
    })
}

/// How a game ends with perfect play.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Truth {
    FirstWins,
    Draw,
    SecondWins,
}

impl Truth {
    /// From a table's word for the side to move.
    fn of(value: &str, mover: Side) -> Self {
        match (value, mover) {
            ("win", Side::First) | ("loss", Side::Second) => Self::FirstWins,
            ("win", Side::Second) | ("loss", Side::First) => Self::SecondWins,
            _ => Self::Draw,
        }
    }

    pub fn first_score(self) -> f64 {
        match self {
            Self::FirstWins => 1.0,
            Self::Draw => 0.5,
            Self::SecondWins => 0.0,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::FirstWins => "a win for first",
            Self::Draw => "a draw",
            Self::SecondWins => "a win for second",
        }
    }
}

/// Who wins with perfect play, in the first turns of one game.
pub struct SolvedOpenings {
    pub variant: Variant,
    values: FxHashMap<Position, Truth>,
}

impl SolvedOpenings {
    pub fn all() -> Vec<Self> {
        let read = |(name, text): (&str, _)| {
            let variant: Variant = name.parse().expect("a built-in variant");
            let entry = |row: OpeningValue| {
                let position = variant.position(&row.position).expect("a built-in position");
                (position, Truth::of(&row.value, position.side_to_move()))
            };
            Self { variant, values: built_in_rows(text).into_iter().map(entry).collect() }
        };
        OPENINGS.map(read).into()
    }

    /// `None` for a position that lies too far in.
    pub fn truth(&self, position: Position) -> Option<Truth> {
        self.values.get(&self.canonical(position)).copied()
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
        let all: u32 = sequences.values().sum();
        let mut counts = [0; 3];
        for (position, count) in sequences {
            counts[self.truth(position)? as usize] += count;
        }
        Some(counts.map(|count| f64::from(count) / f64::from(all)))
    }

    fn canonical(&self, position: Position) -> Position {
        Symmetry::canonical(&self.variant.rules.board, position).0
    }
}
