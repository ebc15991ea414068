//! The files of `experiments/`, built into the binary.

use crate::error::Result;
use crate::experiment::{Experiment, Fields};

macro_rules! built_in {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../experiments/", $name, ".toml")))),*]
    };
}

/// The name and text of a file.
type File = (&'static str, &'static str);

/// What `reproduce` runs, in the order of the claims.
pub const QUESTIONS: &[File] = built_in![
    "full-board-random",
    "full-board-engine",
    "first-move",
    "parity",
    "parity-sweep",
    "horizon",
    "rebuild",
    "levels",
    "corner",
    "diagonals",
    "family",
    "disputed-rules",
];

pub const MULTIVERSE: File = built_in!["multiverse"][0];

/// `seed` stands in place of the file's own.
pub fn load((name, text): File, quick: bool, seed: Option<u64>) -> Result<Experiment> {
    let mut fields = Fields::parse(text, &format!("experiments/{name}.toml"))?;
    fields.set("name", name, name);
    fields.set_flag("seed", seed);
    if quick {
        fields.make_quick()?;
    }
    Experiment::new(&fields)
}
