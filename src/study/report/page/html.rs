//! The page, and the files of its figures.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::base::error::Result;
use crate::experiment::results::Severity;
use crate::render::table::{Table, percent};
use crate::run::store::{Folder, Manifest, RunKind};
use crate::study::report::figures::Figure;
use crate::study::report::section::Section;

pub const PAGE: &str = "report.html";
const MOST_ROWS: usize = 120;

pub struct Page {
    title: String,
    introduction: String,
    pub sections: Vec<Section>,
}

impl Page {
    pub fn new(manifest: &Manifest, sections: Vec<Section>) -> Self {
        let plan = &manifest.experiment;
        let mut introduction = format!(
            "Made by millstat {} from seed {}. Intervals are {}, and stand in brackets. \
             A cell is one combination of game, engines and openings.",
            manifest.program_version,
            plan.seed,
            percent(plan.inference.confidence.level())
        );
        if manifest.kind == RunKind::Review {
            introduction = format!(
                "Made by millstat {}. Intervals are {}, and stand in brackets.",
                manifest.program_version,
                percent(plan.inference.confidence.level())
            );
        }
        if manifest.kind.is_reproduction() {
            introduction.insert_str(
                0,
                "A public page on Morabaraba reports figures for its own computer \
                opponent, and this report measures them again. ",
            );
        }
        if manifest.kind == RunKind::ReproduceQuick {
            introduction += " This is a quick run. It plays few games, and its multiverse has only \
                a few shallow engines.";
        }
        Self { title: format!("millstat: {}", plan.name), introduction, sections }
    }

    pub fn write(mut self, folder: &mut Folder) -> Result<()> {
        let html = self.html();
        for figure in self.sections.into_iter().flat_map(|section| section.figures) {
            let stem = stem(&figure);
            folder.write(&format!("{stem}.svg"), |to| to.write_all(figure.svg().as_bytes()))?;
            folder.write_table(&format!("{stem}.csv"), figure.data)?;
        }
        folder.write(PAGE, |to| to.write_all(html.as_bytes()))
    }

    fn html(&mut self) -> String {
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
                    p { (self.introduction) }
                    @if self.sections.len() > 1 {
                        nav { @for section in &self.sections {
                            a href={ "#" (section.name) } { (section.name) } " "
                        } }
                    }
                    @for part in &mut self.sections {
                        section id=(part.name) { (section(part)) }
                    }
                    script { (PreEscaped(include_str!("replay.js"))) }
                }
            }
        };
        page.into_string() + "\n"
    }
}

fn stem(figure: &Figure) -> String {
    format!("figures/{}", figure.file_stem())
}

fn figure(figure: &Figure) -> Markup {
    html! {
        // The figures escape their own text.
        figure {
            div.wide role="img" aria-label=(figure.title) { (PreEscaped(figure.svg())) }
            figcaption { (figure.caption) " Data: " code { (stem(figure)) ".csv" } }
        }
    }
}

fn section(section: &mut Section) -> Markup {
    html! {
        h2 { (section.question) }
        p.answer { (section.answer) }
        @if !section.caveats.is_empty() {
            ul.caveats { @for (severity, text) in &section.caveats {
                li { strong { @if *severity == Severity::Note { "Note: " } @else { "Warning: " } } (text) }
            } }
        }
        @for first in section.figures.iter().take(1) { (figure(first)) }
        @if let Some(lead) = &mut section.lead { (table(&section.name, lead, &section.row_notes)) }
        @for paragraph in &section.paragraphs { p { (paragraph) } }
        @for other in section.figures.iter().skip(1) { (figure(other)) }
        @if !section.boards.is_empty() {
            div.replays { @for board in &section.boards {
                div.board { p { strong { (board.title) } br; (board.caption) } (PreEscaped(board.scene.svg())) }
            } }
        }
        @for (title, rows) in &mut section.tables { details { summary { (title) } (table(title, rows, &[])) } }
        @if !section.replays.is_empty() {
            details open[section.figures.len() < 3] {
                summary { "Games" }
                div.replays { @for replay in &section.replays { (replay.html()) } }
            }
        }
    }
}

fn table(title: &str, table: &mut Table, row_notes: &[String]) -> Markup {
    html! {
        div.wide { table aria-label=(title) {
            thead { tr { @for column in &table.columns { th { (column.replace('_', " ")) } } } }
            @for (at, row) in table.rows.by_ref().take(MOST_ROWS).enumerate() { tbody {
                tr { @for text in row.iter().map(|value| value.text()) {
                    td.prose[text.len() > 60].differs[text == "differs"]
                        .consistent[text == "consistent"] { (text) }
                } }
                @if let Some(note) = row_notes.get(at) { tr { td.note colspan=(row.len()) { div { (note) } } } }
            } }
        } }
        @if table.rows.next().is_some() { p { "The CSV file has more rows than these." } }
    }
}
