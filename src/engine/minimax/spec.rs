//! The settings of v0, v1 and v2.

use std::ops::Neg;

use crate::base::input::{Setting, Settings, Spelling, boolean, named, number, setting, whole};
use crate::engine::common::player::DEEPEST;
use crate::game::Side;

/// No weight may be larger, which keeps every score inside 22 bits.
const HEAVIEST: i32 = 10_000;

/// What each feature is worth to the side that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MinimaxWeights {
    pub material: i32,
    pub mill: i32,
    pub two: i32,
    pub mobility: i32,
    pub double_threat: i32,
    pub open_mill: i32,
    pub guard: i32,
}

impl MinimaxWeights {
    pub const DEFAULT: Self = Self {
        material: 100,
        mill: 30,
        two: 10,
        mobility: 2,
        double_threat: 0,
        open_mill: 0,
        guard: 0,
    };
}

impl Neg for MinimaxWeights {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            material: -self.material,
            mill: -self.mill,
            two: -self.two,
            mobility: -self.mobility,
            double_threat: -self.double_threat,
            open_mill: -self.open_mill,
            guard: -self.guard,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    V1,
    V2,
}

/// Which of the best turns is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ties {
    First,
    Random,
}
named!(Ties, "value": "first" => First, "random" => Random);

/// Whose side a leaf is evaluated from. Negamax needs the mover's, and forgetting that is a
/// well-known slip, which the others make on purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Perspective {
    Mover,
    First,
    /// The side that is searching.
    Root,
}
named!(Perspective, "value": "mover" => Mover, "first" => First, "root" => Root);

impl Perspective {
    /// Whether the evaluation changes sign where `mover` is to move in a search by `root`.
    pub fn flips(self, root: Side, mover: Side) -> bool {
        match self {
            Self::Mover => false,
            Self::First => mover == Side::Second,
            Self::Root => mover != root,
        }
    }
}

/// The settings that a position's score depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scoring {
    pub depth: u32,
    pub weights: MinimaxWeights,
    pub quiescence: u32,
    pub shot_ply: bool,
    pub perspective: Perspective,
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
        let (weights, perspective) = (MinimaxWeights::DEFAULT, Perspective::Mover);
        let scoring = Scoring { depth, weights, quiescence, shot_ply: false, perspective };
        Self { version, scoring, ties, noise: 0.0 }
    }

    /// v0 is another name for v1 with the slip.
    pub const fn v0(depth: u32) -> Self {
        let mut spec = Self::new(Version::V1, depth);
        spec.scoring.perspective = Perspective::First;
        spec
    }

    pub fn is_deterministic(&self) -> bool {
        self.ties == Ties::First && self.noise == 0.0
    }

    pub fn spelling(&self) -> Spelling {
        let depth = self.scoring.depth;
        let (name, defaults) = match (self.version, self.scoring.perspective) {
            (Version::V1, Perspective::First) => ("v0", Self::v0(depth)),
            (Version::V1, _) => ("v1", Self::new(Version::V1, depth)),
            (Version::V2, _) => ("v2", Self::new(Version::V2, depth)),
        };
        self.spell(name, &defaults, &["depth"])
    }
}

fn weight(text: &str) -> crate::base::error::Result<i32> {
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
        setting!(perspective in scoring),
    ];
}
