//! The settings of v1 and v2.

use crate::engine::evaluation::{HEAVIEST, MinimaxWeights};
use crate::engine::player::DEEPEST;
use crate::input::{Named, Setting, Settings, Spelling, boolean, number, setting, whole};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    V1,
    V2,
}

/// Which of the best turns is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ties {
    First,
    Random,
}

impl Named for Ties {
    const KIND: &'static str = "value";
    const NAMES: &'static [(&'static str, Self)] =
        &[("first", Self::First), ("random", Self::Random)];
}

/// The settings that a position's score depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scoring {
    pub depth: u32,
    pub weights: MinimaxWeights,
    pub quiescence: u32,
    pub shot_ply: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MinimaxSpec {
    pub version: Version,
    pub scoring: Scoring,
    pub ties: Ties,
    pub noise: f64,
}

impl MinimaxSpec {
    pub const fn new(version: Version, depth: u32) -> Self {
        let (quiescence, ties) = match version {
            Version::V1 => (0, Ties::First),
            Version::V2 => (2, Ties::Random),
        };
        let scoring =
            Scoring { depth, weights: MinimaxWeights::DEFAULT, quiescence, shot_ply: false };
        Self { version, scoring, ties, noise: 0.0 }
    }

    pub fn is_deterministic(&self) -> bool {
        self.ties == Ties::First && self.noise == 0.0
    }

    pub fn spelling(&self) -> Spelling {
        let name = if self.version == Version::V1 { "v1" } else { "v2" };
        self.spell(name, &Self::new(self.version, self.scoring.depth), &["depth"])
    }
}

fn weight(text: &str) -> crate::error::Result<i32> {
    whole(text, -HEAVIEST..=HEAVIEST)
}

impl Settings for MinimaxSpec {
    const KIND: &'static str = "engine setting";
    const SETTINGS: &'static [Setting<Self>] = &[
        setting!(depth in scoring, |text| whole(text, 1..=DEEPEST)),
        setting!(material in scoring.weights, weight),
        setting!(mill in scoring.weights, weight),
        setting!(two in scoring.weights, weight),
        setting!(mobility in scoring.weights, weight),
        setting!(double_threat in scoring.weights, weight),
        setting!(open_mill in scoring.weights, weight),
        setting!(guard in scoring.weights, weight),
        setting!(quiescence in scoring, |text| whole(text, 0..=DEEPEST)),
        setting!(ties),
        setting!(noise, |text| number(text, 0.0..=1.0)),
        setting!(shot_ply in scoring, boolean),
    ];
}
