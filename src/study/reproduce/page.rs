//! The report of a reproduction: the verdicts and explanations, then each experiment.

use std::path::Path;

use itertools::{Itertools, chain};

use super::built_in::{BuiltIn, QUESTIONS};
use super::exact::{BOARD, ExactFact, full_board_chance};
use super::explanations::{Change, ExplanationRow, V0_CAME_LATER, as_claims, caveats};
use super::full_run::FullRun;
use super::meaning::{PARITY, PlainWords, THE_PAGE, title};
use super::{calibration, multiverse, parity, solved, truth};
use crate::base::error::Result;
use crate::base::input::Named;
use crate::engine::Resources;
use crate::experiment::definition::Plan;
use crate::experiment::metrics::Metric;
use crate::experiment::results::Severity;
use crate::experiment::results::tables::{ClaimRow, SummaryRow};
use crate::render::table::{FileRow, Table, read_rows, row};
use crate::run::store::{Job, MANIFEST, Manifest, read_manifest};
use crate::study::report::{Page, RunView, Section, SectionTable, digest, figures};

const HOW_TO_READ: &str = "A published figure comes from a small sample, so it is consistent with ours if it lies in the \
    predicted range, where a study of its size would land if we are right. Each verdict links to the section that explains it.";

const QUICK_GRID: &str = "A quick run has only a few shallow engines, so its counts are not those of the full run. \
    Its fitted engine is the full run's.";

pub fn page(folder: &Path, manifest: &Manifest, resources: &Resources) -> Result<Page> {
    let Job::Reproduce(run) = &manifest.job else { return Ok(Page::new(manifest, Vec::new())) };
    let plan = Plan::default();
    let view = RunView { claims: read_rows(folder)?, ..RunView::empty(&plan) }.relabelled();
    let explanations = read_rows(folder)?;
    let meaning = PlainWords { claims: &view.claims, explanations: &explanations };
    // Any other folder there is someone else's.
    let played = |name: &&str| manifest.lists(&format!("{name}/{MANIFEST}"));
    let summaries = |names: [&str; 3]| -> Result<Vec<SummaryRow>> {
        let names =
            QUESTIONS.iter().map(|file| file.name).filter(|it| names.contains(it)).filter(played);
        names.map(|name| read_rows(&folder.join(name))).flatten_ok().collect()
    };
    let mut sections = Vec::from_iter(verdicts(&view, &meaning));
    sections.extend(parity::section(&meaning, &summaries(parity::SOURCES)?, &view.interval()));
    sections.extend(explained(&view, &meaning));
    if let Some((first, full_run)) = sections.first_mut().zip(FullRun::beside(run)) {
        first.caveats.push((Severity::Note, full_run.note(&view.claims, &explanations)));
    }
    if let Some(truth) = truth::section(&summaries(truth::MEASURED)?, &view.interval()) {
        sections.extend(chain([truth], solved::studies(view.plan)));
    }
    sections.extend(counts(&read_rows(folder)?));
    for file in QUESTIONS.iter().filter(|file| played(&file.name)) {
        sections.extend(experiment(
            file,
            &folder.join(file.name),
            &manifest.drawn_metrics,
            resources,
        )?);
    }
    sections.extend(multiverse::section(folder, &view)?.map(|mut section| {
        section.caveats.extend(run.quick.then(|| (Severity::Note, QUICK_GRID.into())));
        section
    }));
    sections.extend(calibration::section(folder)?);
    Ok(Page::new(manifest, sections))
}

fn verdicts(view: &RunView, meaning: &PlainWords) -> Option<Section> {
    let heading = "The published claims against our measurements";
    let figure = figures::claims("claims", heading, &view.claims, &view.interval(), title);
    Some(Section {
        name: "verdicts".into(),
        question: "Do the published figures come out again?".into(),
        answer: format!("{THE_PAGE}\n{}", meaning.in_short()),
        figures: figure.into_iter().collect(),
        lead: Some(linked_verdicts(&view.claims)?),
        paragraphs: vec![HOW_TO_READ.into()],
        ..Section::default()
    })
}

/// An experiment's own section gives its numbers, but these verdicts need more than that.
fn linked_verdicts(rows: &[ClaimRow]) -> Option<SectionTable> {
    let mut table = SectionTable::of_verdicts(rows, digest::claims(rows))?;
    for (row, (_, section)) in rows.iter().zip(&mut table.notes) {
        if PARITY.iter().any(|claim| row.claim.starts_with(claim)) {
            *section = parity::SECTION.into();
        } else if row.claim.ends_with(Change::Fitted.name()) {
            *section = multiverse::SECTION.into();
        }
    }
    Some(table)
}

fn explained(view: &RunView, meaning: &PlainWords) -> Option<Section> {
    let rows = as_claims(meaning.explanations, view.plan);
    let heading = "The claims that differ, with one thing changed";
    let figure = figures::claims("explanations", heading, &rows, &view.interval(), title)?;
    let found = [meaning.parity_with_slip(), meaning.rebuild(), meaning.first_move()];
    let table = linked_verdicts(&rows)?;
    let opening = "We measured them again with one thing changed.".to_owned();
    Some(Section {
        name: "explanations".into(),
        question: "What would explain the claims that differ?".into(),
        answer: chain([opening], found.into_iter().flatten()).join(" "),
        figures: vec![figure],
        lead: Some(SectionTable { file: Some(ExplanationRow::FILE.into()), ..table }),
        paragraphs: caveats(meaning.explanations).map(str::to_owned).collect(),
        ..Section::default()
    })
}

fn counts(facts: &[ExactFact]) -> Option<Section> {
    let claimed = facts.iter().filter(|fact| fact.published.is_some()).collect_vec();
    let rows = claimed.iter().map(|it| row![it.fact.replace('_', " "), it.published, it.value]);
    let table = Table::with_columns(["count", "published", "ours"], rows.collect_vec());
    Some(Section {
        name: BOARD.into(),
        question: "What do the diagonals add to the board?".into(),
        answer: format!(
            "Counting gives {} of the page's {} numbers exactly. It also gives the chance that random players fill the board, {}.",
            claimed.iter().filter(|it| it.published == Some(it.value)).count(),
            claimed.len(),
            full_board_chance(facts)?
        ),
        lead: Some(SectionTable::of::<ExactFact>("Counts", table)),
        ..Section::default()
    })
}

fn experiment(
    file: &BuiltIn,
    folder: &Path,
    asked: &[Metric],
    resources: &Resources,
) -> Result<Option<Section>> {
    let Some(manifest) = read_manifest(folder)? else { return Ok(None) };
    let Some(mut section) = Section::of_run(folder, &manifest, asked, resources)? else {
        return Ok(None);
    };
    // Its claims are in a figure above already.
    section.figures.retain(|figure| figure.name != "claims");
    section.figures.iter_mut().for_each(|it| it.name.insert_str(0, &format!("{}-", file.name)));
    section.files().flatten().for_each(|name| name.insert_str(0, &format!("{}/", file.name)));
    // Its design is given, so there is nothing to act on.
    section.caveats.iter_mut().for_each(|caveat| caveat.0 = Severity::Note);
    if file.has_slip {
        section.paragraphs.insert(0, V0_CAME_LATER.into());
    }
    Ok(Some(section))
}
