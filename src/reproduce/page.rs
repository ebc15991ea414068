//! The report of a reproduction: the verdicts, then each experiment, then the multiverse.

use std::path::Path;

use super::built_in::QUESTIONS;
use super::calibration::{self, CalibrationRow};
use super::multiverse;
use crate::engine::Resources;
use crate::error::Result;
use crate::report::{Page, Section};
use crate::store::Manifest;
use crate::table::read_rows;

pub fn page(folder: &Path, manifest: &Manifest, resources: &Resources) -> Result<Page> {
    let mut verdicts =
        Section { title: "Verdicts".into(), ..Section::of_run(folder, manifest, resources)? };
    verdicts.fold::<CalibrationRow>(
        "How well the intervals and tests keep their promises",
        &read_rows(folder)?,
        calibration::digest,
    );
    let mut sections = vec![verdicts];
    for (name, _) in QUESTIONS {
        let Some(manifest) = Manifest::read(&folder.join(name))? else { continue };
        let mut section = Section::of_run(&folder.join(name), &manifest, resources)?;
        // Its claims are among the verdicts already.
        section.figures.retain(|figure| figure.name != "claims");
        section
            .figures
            .iter_mut()
            .for_each(|figure| figure.name.insert_str(0, &format!("{name}-")));
        sections.push(Section { title: name.to_string(), lead: None, ..section });
    }
    sections.push(multiverse::section(folder)?);
    Ok(Page::new(manifest, sections))
}
