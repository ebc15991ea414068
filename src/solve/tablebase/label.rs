//! The file that says which game a folder's tables are for.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, bad_input};
use crate::base::input::file;
use crate::game::Variant;

pub const LABEL: &str = "tables.json";
const FORMAT_VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct StoredLabel {
    format_version: u32,
    variant: String,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Label {
    /// The game that `solve` was given.
    pub named: Variant,
    /// It has format 1. Those tables ignore the limits on quiet turns, and have no ways.
    pub is_early: bool,
}

impl Label {
    pub fn new(named: Variant) -> Self {
        Self { named, is_early: false }
    }

    /// `None` if the folder has none.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(LABEL);
        if !path.exists() {
            return Ok(None);
        }
        let name = path.display();
        let damaged = |cause: &dyn std::fmt::Display| bad_input!("{name} is damaged: {cause}");
        let StoredLabel { format_version, variant } =
            serde_json::from_str(&file::read(&path, 1)?).map_err(|cause| damaged(&cause))?;
        if !(1..=FORMAT_VERSION).contains(&format_version) {
            return Err(bad_input!(
                "{name} has format {format_version}, which needs a newer millstat"
            ));
        }
        let named = variant.parse().map_err(|cause| damaged(&cause))?;
        Ok(Some(Self { named, is_early: format_version == 1 }))
    }

    /// The game whose values the tables hold.
    pub fn solved(self) -> Variant {
        if self.is_early { self.named.with_no_counting_draws() } else { self.named }
    }

    /// That of a new folder.
    pub fn text(variant: Variant) -> String {
        let label = StoredLabel { format_version: FORMAT_VERSION, variant: variant.to_string() };
        serde_json::to_string_pretty(&label).expect("a label is plain data") + "\n"
    }
}
