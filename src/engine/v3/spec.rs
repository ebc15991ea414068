//! The settings of v3.

use std::fmt;

use crate::base::error::Result;
use crate::base::input::{Setting, Settings, Spelling, boolean, choose, setting, whole};
use crate::engine::common::player::DEEPEST;

#[derive(Clone, Debug, PartialEq)]
pub enum WeightSet {
    /// Built in: tuned on Morabaraba where diagonals make mills, and else on Nine Men's Morris.
    Tuned,
    /// Those of v2, from which tuning starts.
    Plain,
    /// A file's path, or once it is loaded the name that it has by its content.
    File(String),
}

impl WeightSet {
    fn parse(text: &str) -> Result<Self> {
        let built_in = [("tuned", Self::Tuned), ("plain", Self::Plain)];
        Ok(choose("weights", text, &built_in).cloned().unwrap_or(Self::File(text.to_owned())))
    }
}

impl fmt::Display for WeightSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Tuned => "tuned",
            Self::Plain => "plain",
            Self::File(name) => name,
        })
    }
}

/// A search ends at whichever of its limits comes first. A limit of 0 is not set.
#[derive(Clone, Debug, PartialEq)]
pub struct V3Spec {
    depth: u32,
    pub nodes: u64,
    pub ms: u64,
    pub weights: WeightSet,
    /// Late quiet turns are searched less deeply, unless they then look good.
    pub reductions: bool,
    /// Near the leaves, a position that is far ahead is not searched.
    pub pruning: bool,
    /// Repetition and the counting draws are seen coming.
    pub history: bool,
}

impl V3Spec {
    pub const DEFAULT: Self = Self {
        depth: 0,
        nodes: 0,
        ms: 0,
        weights: WeightSet::Tuned,
        reductions: true,
        pruning: true,
        history: true,
    };

    /// The limit on depth, which is 4 where there is no other limit.
    pub fn depth(&self) -> Option<u32> {
        if self.has_no_limit() { Some(4) } else { (self.depth > 0).then_some(self.depth) }
    }

    pub fn has_no_limit(&self) -> bool {
        matches!(self, Self { depth: 0, nodes: 0, ms: 0, .. })
    }

    pub fn spelling(&self) -> Spelling {
        self.spell("v3", &Self::DEFAULT, &["depth"])
    }
}

impl Settings for V3Spec {
    const KIND: &'static str = "setting of `v3`";
    const SETTINGS: &'static [Setting<Self>] = &[
        Setting {
            key: "depth",
            get: |spec| spec.depth().map(|depth| depth.to_string()).unwrap_or_default(),
            set: |spec, text| whole(text, 1..=DEEPEST).map(|depth| spec.depth = depth),
        },
        setting!(nodes, |text| whole(text, 1..=1_000_000_000_000)),
        setting!(ms, |text| whole(text, 1..=86_400_000)),
        setting!(weights, WeightSet::parse),
        setting!(reductions, boolean),
        setting!(pruning, boolean),
        setting!(history, boolean),
    ];
}
