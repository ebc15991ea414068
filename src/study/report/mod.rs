//! Figures and a page for a finished run.

mod replays;

use std::path::Path;

use itertools::Itertools;

use crate::engine::Resources;
use crate::error::Result;
use crate::report::page::{Excerpt, Page, Section};
use crate::report::readable::{percent, thousands};
use crate::report::{Format, Saved, figures};
use crate::store::{Folder, Keep, MANIFEST, Manifest};

pub const PAGE: &str = "report.html";
/// The page shows the beginning of a longer table.
const MOST_ROWS: usize = 5000;

/// Each table's file, its title, and the columns that the page leaves out.
const FOLDED_TABLES: [(&str, &str, &[&str]); 6] = [
    ("blunders.csv", "Blunders", &["depth", "method", "confidence"]),
    ("blunder_parity.csv", "Blunders at even depths less those at odd ones", &["confidence"]),
    ("ratings.csv", "Ratings", &["first_move_low", "first_move_high", "league", "opening_turns"]),
    ("cross_table.csv", "Cross table", &["league"]),
    ("contrasts.csv", "Contrasts", &["confidence"]),
    ("calibration.csv", "How well the intervals and tests keep their promises", &[]),
];

/// Adds the report to a folder, and gives the names of its files.
pub fn report(path: &Path) -> Result<Vec<String>> {
    let manifest = Folder::finished_run(path)?;
    let mut folder = Folder::open(path)?;
    let parts =
        manifest.files.iter().filter_map(|name| name.strip_suffix(MANIFEST)?.strip_suffix('/'));
    let parts = parts
        .sorted_by_key(|part| super::builtin::QUESTIONS.iter().position(|file| file.0 == *part));
    write(&mut folder, path, &manifest, &parts.collect_vec(), &Resources::default())?;
    let files = folder.staged_in("");
    folder.commit(manifest, Keep::AllButFigures).map(|()| files)
}

/// Writes the report on the tables in `source` and in its folders `parts`.
pub fn write(
    folder: &mut Folder,
    source: &Path,
    manifest: &Manifest,
    parts: &[&str],
    resources: &Resources,
) -> Result<()> {
    let mut sections = vec![section(folder, source, "", manifest, resources)?];
    for part in parts {
        if let Some(manifest) = Manifest::read(&source.join(part))? {
            sections.push(section(folder, &source.join(part), part, &manifest, resources)?);
        }
    }
    if !parts.is_empty() {
        sections[0].title = "Verdicts".into();
        let multiverse = multiverse_section(source, &mut sections[0])?;
        sections.push(multiverse);
    }
    let plan = &manifest.experiment;
    let introduction = format!(
        "Made by millstat {} from seed {}. Intervals are {}, and stand in brackets.",
        manifest.program_version,
        plan.seed,
        percent(plan.inference.confidence.level())
    );
    let page = Page { title: format!("millstat: {}", plan.name), introduction, sections };
    folder.write(PAGE, |to| to.write_all(page.html().as_bytes()))
}

fn section(
    folder: &mut Folder,
    source: &Path,
    part: &str,
    manifest: &Manifest,
    resources: &Resources,
) -> Result<Section> {
    let (plan, read) =
        (&manifest.experiment, |name: &str| Saved::head(&source.join(name), MOST_ROWS));
    let games: u64 = manifest.cells.iter().map(|cell| cell.games).sum();
    let size = format!(
        "{} games in {} {}.",
        thousands(games),
        plan.cells.len(),
        if plan.cells.len() == 1 { "cell" } else { "cells" }
    );
    let sentences = [plan.description.trim_end_matches('.'), if games > 0 { &size } else { "" }];
    let mut section = Section {
        title: if part.is_empty() { "Results" } else { part }.into(),
        text: sentences.iter().filter(|text| !text.is_empty()).join(". "),
        replays: replays::of(source, manifest, resources)?,
        ..Section::default()
    };
    // A part's claims are among the verdicts already.
    for figure in
        figures::draw(source)?.into_iter().filter(|f| part.is_empty() || f.name != "claims")
    {
        let stem = format!(
            "figures/{}",
            [part, &figure.name].iter().filter(|name| !name.is_empty()).join("-")
        );
        let stem = stem
            .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "-")
            .replacen('-', "/", 1);
        folder.write(&format!("{stem}.svg"), |to| to.write_all(figure.svg.as_bytes()))?;
        folder.write(&format!("{stem}.csv"), |to| figure.data.write(Format::Csv, to))?;
        section.figures.push((figure.svg, figure.caption, format!("{stem}.csv")));
    }
    section.lead.extend(Excerpt::of_claims(&read("claims.csv")?).filter(|_| part.is_empty()));
    section.tables.extend(Excerpt::of_summary(&read("summary.csv")?));
    for (name, title, hidden) in FOLDED_TABLES {
        section.tables.extend(Excerpt::of(title, &read(name)?, hidden));
    }
    Ok(section)
}

/// Takes the multiverse's figures from among those of the verdicts.
fn multiverse_section(source: &Path, verdicts: &mut Section) -> Result<Section> {
    let read = |name: &str| Saved::head(&source.join("multiverse").join(name), MOST_ROWS);
    let spread = Excerpt::of("Spread", &read("spread.csv")?, &["lower_quartile", "upper_quartile"]);
    let fitted = Excerpt::of(
        "The engines that fit best, measured again on fresh seeds",
        &read("fitted.csv")?,
        &[],
    );
    Ok(Section {
        title: "multiverse".into(),
        text: "Every engine-dependent claim, judged again for each of a grid of plausible engines."
            .into(),
        lead: spread.into_iter().collect(),
        figures: verdicts
            .figures
            .extract_if(.., |figure| figure.2.contains("multiverse"))
            .collect(),
        tables: fitted.into_iter().collect(),
        replays: Vec::new(),
    })
}
