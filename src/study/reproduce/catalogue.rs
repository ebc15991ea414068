//! The names that `reproduce` takes.

use itertools::{Itertools, chain};
use serde::Serialize;

use super::built_in::{MULTIVERSE, QUESTIONS, Sizing};
use super::exact::{BOARD, BOARD_TEXT};
use crate::base::error::Result;
use crate::base::input::choose;

pub const CALIBRATION: &str = "calibration";

#[derive(Default, Serialize)]
pub struct CatalogueRow {
    name: String,
    kind: &'static str,
    /// For a claim, the experiments that measure it.
    experiment: String,
    text: String,
}

/// Every claim, and then every experiment.
pub fn catalogue() -> Result<Vec<CatalogueRow>> {
    let row = |name: &str, kind, experiment: &str, text: &str| CatalogueRow {
        name: name.into(),
        kind,
        experiment: experiment.into(),
        text: text.into(),
    };
    let (mut claims, mut experiments) = (vec![row(BOARD, "claim", "", BOARD_TEXT)], Vec::new());
    for file in QUESTIONS.iter().chain([&MULTIVERSE]) {
        let plan = file.load(Sizing::default(), Vec::new())?.plan;
        for claim in &plan.claims {
            match claims.iter_mut().find(|known| known.name == claim.name) {
                Some(known) => known.experiment += &format!(" {}", file.name),
                None => claims.push(row(&claim.name, "claim", file.name, &claim.text)),
            }
        }
        experiments.push(row(file.name, "experiment", "", &plan.question));
    }
    let calibration =
        row(CALIBRATION, "experiment", "", "Do our intervals and tests keep their promises?");
    Ok(chain!(claims, experiments, [calibration]).collect())
}

/// The names as the catalogue spells them, in its order.
pub fn checked_names(names: &[String]) -> Result<Vec<String>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let catalogue = catalogue()?;
    let known = catalogue.iter().map(|row| &*row.name).unique().zip(0..).collect_vec();
    let index = |name: &String| choose("claim or experiment", name, &known).copied();
    let indices: Vec<usize> = names.iter().map(index).try_collect()?;
    Ok(indices.into_iter().sorted().dedup().map(|index| known[index].0.to_owned()).collect())
}
