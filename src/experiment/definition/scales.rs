//! The scales that engines are rated on. A released scale never changes: another ladder gets another name.

use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::error::{Result, bad_input};
use crate::base::input::choose;
use crate::engine::PlayerName;
use crate::game::Variant;
use crate::stats::ladder::Ladder;

/// From the weakest up, each with its number on every scale. `scripts/ladder.py` has fitted them.
const RUNGS: [(&str, [i32; 2]); 10] = [
    ("random", [-117, 414]),
    ("v2:depth=1,noise=0.8", [230, 635]),
    ("v2:depth=1,noise=0.6", [498, 798]),
    ("v2:depth=1,noise=0.3", [839, 981]),
    ("v2:depth=1", [1115, 1082]),
    ("easy", [1321, 1250]),
    ("medium", [1500, 1500]),
    ("v3:nodes=400", [1759, 1860]),
    ("v4:nodes=300", [2070, 2106]),
    ("v4:nodes=4000", [2263, 2286]),
];
/// Each with its game.
const SCALES: [(&str, &str); 2] =
    [("morabaraba-1", "morabaraba"), ("nine-mens-morris-1", "nine-mens-morris")];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RatingScale {
    pub name: String,
    pub variant: String,
    pub rungs: Vec<Rung>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rung {
    pub engine: String,
    pub rating: i32,
}

impl RatingScale {
    pub fn named(name: &str) -> Result<Self> {
        let scales = Self::all().collect_vec();
        let choices = scales.iter().map(|scale| (&*scale.name, scale)).collect_vec();
        choose("scale", name, &choices).map(|&scale| scale.clone())
    }

    pub fn of(variant: &Variant) -> Result<Self> {
        let is_its = |scale: &Self| {
            scale.variant.parse::<Variant>().is_ok_and(|game| game.rules == variant.rules)
        };
        Self::all().find(is_its).ok_or_else(|| {
            bad_input!(
                "there is no scale for {variant}, but only for {}. To rate engines against each other, \
                 `millstat run` a league: an experiment file with variant = \"{variant}\" and \
                 engines = [\"easy\", \"medium\", …]",
                SCALES.iter().map(|(_, game)| game).join(" and ")
            )
        })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        SCALES.into_iter().enumerate().map(|(place, (name, variant))| {
            let rung = |(engine, ratings): (&str, [i32; 2])| Rung {
                engine: engine.into(),
                rating: ratings[place],
            };
            Self { name: name.into(), variant: variant.into(), rungs: RUNGS.map(rung).into() }
        })
    }

    pub fn ladder(&self) -> Ladder {
        Ladder(self.rungs.iter().map(|rung| rung.rating.into()).collect())
    }
}

/// What a plan holds of a rating.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RatingPlan {
    pub scale: RatingScale,
    /// In the order given. Those that are one and the same share their cells.
    pub entrants: Vec<Entrant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub engine: PlayerName,
    /// That of its commit, if it is from git.
    pub subject: String,
    /// It plays worse on a slower machine.
    pub is_timed: bool,
    /// One for each rung.
    pub cells: Range<usize>,
}

impl RatingPlan {
    /// Whether one that was read from a file fits a plan with so many cells.
    pub(super) fn fits(&self, cells: usize) -> bool {
        let rungs = self.scale.rungs.len();
        let fits = |entrant: &Entrant| entrant.cells.len() == rungs && entrant.cells.end <= cells;
        rungs > 0 && self.entrants.iter().all(fits)
    }
}
