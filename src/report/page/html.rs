//! The page, and the files of its figures.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::error::Result;
use crate::report::figures::Figure;
use crate::report::numbers::percent;
use crate::report::section::Section;
use crate::store::{Folder, Manifest};
use crate::table::Table;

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
        let introduction = format!(
            "Made by millstat {} from seed {}. Intervals are {}, and stand in brackets.",
            manifest.program_version,
            plan.seed,
            percent(plan.inference.confidence.level())
        );
        Self { title: format!("millstat: {}", plan.name), introduction, sections }
    }

    pub fn write(mut self, folder: &mut Folder) -> Result<()> {
        let html = self.html();
        for figure in self.sections.into_iter().flat_map(|section| section.figures) {
            let stem = stem(&figure);
            folder.write(&format!("{stem}.svg"), |to| to.write_all(figure.svg.as_bytes()))?;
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
                        nav { @for (number, section) in self.sections.iter().enumerate() {
                            a href={ "#part-" (number) } { (section.title) } " "
                        } }
                    }
                    @for (number, part) in self.sections.iter_mut().enumerate() {
                        section id={ "part-" (number) } { (section(part)) }
                    }
                    script { (PreEscaped(include_str!("replay.js"))) }
                }
            }
        };
        page.into_string() + "\n"
    }
}

fn stem(figure: &Figure) -> String {
    format!("figures/{}", figure.name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-"))
}

fn section(section: &mut Section) -> Markup {
    html! {
        h2 { (section.title) }
        p { (section.text) }
        @if let Some(lead) = &mut section.lead { (table(&section.title, lead)) }
        @for figure in &section.figures {
            // The figures escape their own text.
            figure {
                div role="img" aria-label=(figure.caption) { (PreEscaped(&figure.svg)) }
                figcaption { (figure.caption) " Data: " code { (stem(figure)) ".csv" } }
            }
        }
        @for (title, rows) in &mut section.tables { details { summary { (title) } (table(title, rows)) } }
        @if !section.replays.is_empty() {
            details open[section.figures.len() < 3] {
                summary { "Games" }
                div.replays { @for replay in &section.replays { (replay.html()) } }
            }
        }
    }
}

fn table(title: &str, table: &mut Table) -> Markup {
    html! {
        div.wide { table aria-label=(title) {
            thead { tr { @for column in &table.columns { th { (column.replace('_', " ")) } } } }
            tbody { @for row in table.rows.by_ref().take(MOST_ROWS) {
                tr { @for text in row.iter().map(|value| value.text()) {
                    td.prose[text.len() > 45].differs[text == "differs"]
                        .consistent[text == "consistent"] { (text) }
                } }
            } }
        } }
        @if table.rows.next().is_some() { p { "The CSV file has more rows than these." } }
    }
}
