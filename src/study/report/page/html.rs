//! The page, and the files of its figures.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::base::error::Result;
use crate::experiment::results::Severity;
use crate::render::table::{Format, Table, percent};
use crate::run::store::{Folder, Job, Manifest};
use crate::stats::Inference;
use crate::study::report::figures::Figure;
use crate::study::report::section::Section;

pub const PAGE: &str = "report.html";

pub struct Page {
    title: String,
    footer: String,
    pub sections: Vec<Section>,
}

impl Page {
    pub fn new(manifest: &Manifest, sections: Vec<Section>) -> Self {
        let usual = Inference::default();
        let (name, seed, inference) = match &manifest.job {
            job if let Some(games) = job.games() => {
                let plan = &games.experiment;
                (&*plan.name, Some(plan.seed).filter(|_| !plan.is_from_file()), plan.inference)
            }
            Job::Reproduce(run) => ("reproduce", Some(run.seed), usual),
            Job::Review(review) => (&*review.name, None, review.inference),
            Job::Exam(exam) => ("exam", None, exam.inference),
            other => (other.noun(), None, usual),
        };
        let version = &manifest.program_version;
        let level = percent(inference.confidence.level());
        let intervals = format!("Intervals are {level}, and stand in brackets.");
        let footer = match seed {
            None => format!("Made by millstat {version}. {intervals}"),
            Some(seed) => format!(
                "Made by millstat {version} from seed {seed}. {intervals} A cell is one combination of game, engines and openings."
            ),
        };
        Self { title: format!("millstat: {name}"), footer, sections }
    }

    pub fn write(self, folder: &mut Folder) -> Result<()> {
        let names =
            self.sections.iter().map(|it| (it.name.clone(), it.question.clone())).collect_vec();
        let mut sections = Vec::new();
        for mut section in self.sections {
            let figures = std::mem::take(&mut section.figures).into_iter();
            let figures: Vec<_> = figures.map(|it| save_figure(it, folder)).try_collect()?;
            let others =
                names.iter().map(|it| &it.0).filter(|it| **it != section.name).collect_vec();
            sections.push(section_html(section, &figures, &others));
        }
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { (self.title) }
                    @if names.len() > 1 {
                        nav { details { summary { "Contents" } ol { @for (name, question) in &names {
                            li { a href={ "#" (name) } { (question) } }
                        } } } }
                    }
                    @for section in sections { (section) }
                    footer { (self.footer) }
                    script { (PreEscaped(include_str!("replay.js"))) (PreEscaped(include_str!("downloads.js"))) }
                }
            }
        };
        folder.write(PAGE, |to| writeln!(to, "{}", page.0))
    }
}

/// Writes its two files, and gives what the page shows of it.
fn save_figure(figure: Figure, folder: &mut Folder) -> Result<Markup> {
    let (stem, svg, for_phone) = (figure.file_stem(), figure.svg(), figure.svg_for_phone());
    let [svg_name, csv_name] = ["svg", "csv"].map(|ending| format!("{stem}.{ending}"));
    let [svg_path, csv_path] = [&svg_name, &csv_name].map(|name| format!("figures/{name}"));
    let (columns, rows) = (figure.data.columns, figure.data.rows.collect_vec());
    let data = || Table::with_columns(&columns, rows.iter().cloned());
    folder.write(&svg_path, |to| to.write_all(svg.as_bytes()))?;
    folder.write_table(&csv_path, data())?;
    Ok(html! {
        figure {
            // The figures escape their own text.
            div role="img" aria-label=(figure.title) {
                div.screen { (PreEscaped(svg)) }
                div.phone { (PreEscaped(for_phone)) }
            }
            figcaption {
                (figure.caption) " Download the " a href=(svg_path) download=(svg_name) { "figure (SVG)" } " or its "
                a href=(csv_path) download=(csv_name) data-csv=(data().into_text(Format::Csv)) { "data (CSV)" } "."
            }
        }
    })
}

fn section_html(section: Section, figures: &[Markup], others: &[&String]) -> Markup {
    html! { section id=(section.name) {
        h2 { (section.question) }
        @for paragraph in section.answer.lines() { p.answer { (paragraph) } }
        @if !section.caveats.is_empty() {
            ul.caveats { @for (severity, text) in &section.caveats {
                li { strong { @if *severity == Severity::Note { "Note: " } @else { "Warning: " } } (text) }
            } }
        }
        @for first in figures.iter().take(1) { (first) }
        @if let Some(lead) = section.lead { (lead.html(others)) }
        @for paragraph in &section.paragraphs { p { (paragraph) } }
        @for other in figures.iter().skip(1) { (other) }
        @if !section.boards.is_empty() {
            div.replays { @for board in &section.boards {
                div.board { p { strong { (board.title) } br; (board.caption) } (PreEscaped(board.scene.svg())) }
            } }
        }
        @for table in section.tables { details { summary { (table.title) } (table.html(others)) } }
        @if !section.replays.is_empty() {
            details open[figures.len() < 3] {
                summary { "Games" }
                div.replays { @for replay in &section.replays { (replay.html()) } }
            }
        }
    } }
}
