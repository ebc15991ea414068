//! The files of `experiments/`, built into the binary.

use crate::base::error::Result;
use crate::experiment::definition::{Experiment, Fields};

#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub name: &'static str,
    text: &'static str,
    /// It repeats claims with v0 in place of v1, and so gives explanations and not verdicts.
    pub has_slip: bool,
    /// Its claim, which has its name, is measured again with the engine that fits the claims best.
    pub is_fitted: bool,
}

macro_rules! built_in {
    ($name:literal) => {
        BuiltIn {
            name: $name,
            text: include_str!(concat!("../../../experiments/", $name, ".toml")),
            has_slip: false,
            is_fitted: false,
        }
    };
}

/// What `reproduce` runs, in the order of the claims.
pub const QUESTIONS: &[BuiltIn] = &[
    built_in!("full-board-random"),
    built_in!("full-board-engine"),
    BuiltIn { is_fitted: true, ..built_in!("first-move") },
    built_in!("parity"),
    BuiltIn { has_slip: true, ..built_in!("parity-v0") },
    built_in!("parity-sweep"),
    built_in!("horizon"),
    built_in!("rebuild"),
    BuiltIn { has_slip: true, ..built_in!("rebuild-v0") },
    built_in!("levels"),
    built_in!("corner"),
    built_in!("diagonals"),
    built_in!("family"),
    built_in!("disputed-rules"),
];

pub const MULTIVERSE: BuiltIn = built_in!("multiverse");

/// What stands in place of the files' own keys.
#[derive(Clone, Copy, Default)]
pub struct Sizing {
    pub quick: bool,
    pub seed: Option<u64>,
    pub games: Option<u64>,
}

impl BuiltIn {
    /// With claims to keep, it has only the cells that those need.
    pub fn load(self, sizing: Sizing, only: Vec<String>) -> Result<Experiment> {
        let mut fields = Fields::parse(self.text, &format!("experiments/{}.toml", self.name))?;
        fields.set("name", self.name, self.name);
        if sizing.quick {
            fields.make_quick()?;
        }
        fields.set_flag("seed", sizing.seed);
        fields.set_flag("games", sizing.games);
        if !only.is_empty() {
            fields.set_list("only", "NAME", only);
        }
        let mut experiment = Experiment::new(&fields)?;
        experiment.plan.is_built_in = true;
        Ok(experiment)
    }
}
