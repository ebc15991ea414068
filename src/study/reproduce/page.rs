//! The report of a reproduction: the verdicts and explanations, then each experiment.

use std::path::Path;

use itertools::chain;

use super::built_in::QUESTIONS;
use super::explanations::{self, V0_CAME_LATER, tally};
use super::{calibration, multiverse, solved, truth};
use crate::base::error::Result;
use crate::engine::Resources;
use crate::experiment::results::tables::SummaryRow;
use crate::render::table::read_rows;
use crate::run::store::{MANIFEST, Manifest};
use crate::study::report::{Page, RunView, Section, figures};

pub const DIFFERS: &str = "The page's engine is not public. So where a claim depends on an engine, \"differs\" means \
    that our reconstruction behaves differently, and not that the page is wrong.";

/// `files` are those of the reproduction, which tell its folders from anyone else's.
pub fn page(
    folder: &Path,
    manifest: &Manifest,
    files: &[String],
    resources: &Resources,
) -> Result<Page> {
    let view = RunView::read(folder, manifest)?;
    let mut sections = Vec::from_iter(verdicts(&view));
    sections.extend(explanations::section(folder, view.plan)?);
    let (truth_place, mut measured) = (sections.len(), Vec::new());
    for file in QUESTIONS.iter().filter(|file| files.contains(&format!("{}/{MANIFEST}", file.name)))
    {
        let (name, path) = (file.name, folder.join(file.name));
        let Some(manifest) = Manifest::read(&path)? else { continue };
        if truth::MEASURED.contains(&name) {
            measured.extend(read_rows::<SummaryRow>(&path)?);
        }
        let mut section = Section::of_run(&path, &manifest, resources)?;
        // Its claims are in a figure above already.
        section.figures.retain(|figure| figure.name != "claims");
        section
            .figures
            .iter_mut()
            .for_each(|figure| figure.name.insert_str(0, &format!("{name}-")));
        if file.has_slip {
            section.paragraphs.insert(0, V0_CAME_LATER.into());
        }
        sections.push(section);
    }
    if let Some(truth) = truth::section(&measured, &view.interval()) {
        sections.splice(truth_place..truth_place, chain([truth], solved::studies(view.plan)));
    }
    sections.extend(multiverse::section(folder, &view)?);
    sections.extend(calibration::section(folder)?);
    Ok(Page::new(manifest, sections))
}

fn verdicts(view: &RunView) -> Option<Section> {
    let figure = figures::claims(
        "claims",
        "The published claims against our measurements",
        &view.claims,
        &view.interval(),
    );
    (!view.claims.is_empty()).then(|| Section {
        name: "verdicts".into(),
        question: "Do the published figures come out again?".into(),
        answer: tally(&view.claims, "claims"),
        figures: figure.into_iter().collect(),
        paragraphs: vec![DIFFERS.into()],
        ..Section::of_verdicts(&view.claims)
    })
}
