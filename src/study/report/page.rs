//! One HTML page with everything in it, so that it works offline, and the files of its figures.

use itertools::{Itertools, chain};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::figures::Figure;
use super::methods::{METHODS, Methods};
use super::replays::MARKS;
use super::section::{BoardFigure, Section, SectionTable};
use crate::base::error::Result;
use crate::experiment::results::Severity;
use crate::render::charts::share_looks;
use crate::render::table::{Format, Table, capitalised, percent};
use crate::run::store::{Folder, Job, Manifest};
use crate::stats::Inference;

pub const PAGE: &str = "report.html";
const MOST_ROWS: usize = 120;
/// A page with more sections than this folds its contents and its replays away.
const MOST_UNFOLDED: usize = 5;

pub struct Page {
    title: String,
    footer: String,
    pub sections: Vec<Section>,
}

impl Page {
    pub fn new(manifest: &Manifest, mut sections: Vec<Section>) -> Self {
        let figures = sections.iter_mut().flat_map(|section| &mut section.figures);
        share_looks(figures.map(|figure| &mut figure.chart));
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

    /// The methods end the page, and get a file of their own unless someone else's has its name.
    pub fn write(mut self, methods: &Methods, folder: &mut Folder) -> Result<()> {
        self.sections.push(methods.section());
        if folder.reserve([METHODS]).is_ok() {
            folder.write(METHODS, |to| to.write_all(methods.markdown().as_bytes()))?;
        }
        let names = self.sections.iter().map(|section| section.name.clone()).collect_vec();
        let contents = contents(&self.sections);
        let mut sections = Vec::new();
        for mut section in self.sections {
            let figures = std::mem::take(&mut section.figures).into_iter();
            let figures: Vec<_> = figures.map(|it| save_figure(it, folder)).try_collect()?;
            let others = names.iter().filter(|it| **it != section.name).collect_vec();
            sections.push(section_html(section, &figures, &others));
        }
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page/style.css"))) }
                }
                body {
                    h1 { (self.title) }
                    (contents)
                    @for section in sections { (section) }
                    footer { (self.footer) }
                    script { (PreEscaped(include_str!("page/replay.js"))) (PreEscaped(include_str!("page/downloads.js"))) }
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
            (doubt_html(figure.doubt.as_ref()))
            figcaption {
                (figure.caption) " Download the " a href=(svg_path) download=(svg_name) { "figure (SVG)" } " or its "
                a href=(csv_path) download=(csv_name) data-csv=(data().into_text(Format::Csv)) { "data (CSV)" } "."
            }
        }
    })
}

/// A short page has a line of links to what follows its first answer, and a long one a folded list.
fn contents(sections: &[Section]) -> Markup {
    let link = |target: &str, words: &str| html! { a href={ "#" (target) } { (words) } };
    let replays = |section: &Section, words| {
        (!section.replays.is_empty()).then(|| link(&section.replays_id(), words))
    };
    if sections.len() > MOST_UNFOLDED {
        return html! { nav { details { summary { "Contents" } ol { @for section in sections {
            li { (link(&section.name, &section.question)) @if let Some(games) = replays(section, "replays") { " (" (games) ")" } }
        } } } } };
    }
    let links = sections.iter().enumerate().flat_map(|(place, section)| {
        let own = (place > 0).then(|| link(&section.name, &section.question));
        chain(own, replays(section, section.replays_title))
    });
    html! { nav { p { "Further down: " @for (place, link) in links.enumerate() { @if place > 0 { " · " } (link) } } } }
}

fn section_html(section: Section, figures: &[Markup], others: &[&String]) -> Markup {
    let replays_id = section.replays_id();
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
        @for text in &section.to_copy { pre { (text) } }
        @for other in figures.iter().skip(1) { (other) }
        @if !section.boards.is_empty() {
            h3 { (section.boards_title) }
            div.replays { @for board in &section.boards { (board.html()) } }
        }
        @for table in section.tables { details { summary { (table.title) } (table.html(others)) } }
        @if !section.replays.is_empty() {
            details open[others.len() < MOST_UNFOLDED] {
                summary { (section.replays_title) }
                div id=(replays_id) {
                    p { (MARKS) }
                    div.replays { @for replay in &section.replays { (replay.html()) } }
                }
            }
        }
    } }
}

fn doubt_html(doubt: Option<&String>) -> Markup {
    html! { @if let Some(doubt) = doubt { p.doubt { (capitalised(doubt)) "." } } }
}

impl BoardFigure {
    fn html(&self) -> Markup {
        html! { div.board {
            p {
                strong { (self.title) } br; (self.caption)
                @if let Some(replay) = &self.replay { " " a href={ "#" (replay) } { "Replay the game." } }
            }
            (PreEscaped(self.scene.svg()))
        } }
    }
}

impl SectionTable {
    /// A verdict links to the section that it comes from, if that is one of the `others`.
    fn html(self, others: &[&String]) -> Markup {
        let Self { title, file, mut table, notes, doubt } = self;
        let headings: Vec<_> = table.columns.iter().map(|it| it.replace('_', " ")).collect();
        let shown = if file.is_some() { MOST_ROWS } else { usize::MAX };
        html! {
            div.wide { table aria-label=(title) {
                thead { tr { @for heading in &headings { th { (heading) } } } }
                @for (at, row) in table.rows.by_ref().take(shown).enumerate() { tbody {
                    @let section = notes.get(at).map(|it| &it.1).filter(|it| others.contains(it));
                    tr { @for (heading, text) in headings.iter().zip(row.iter().map(|it| it.text())) {
                        @let class = match &*text {
                            verdict @ ("differs" | "consistent") => Some(verdict),
                            long => (long.len() > 60).then_some("prose"),
                        };
                        td class=[class] data-heading=(heading) { @match section {
                            Some(section) if ["claim", "verdict"].contains(&&**heading) => {
                                a href={ "#" (section) } { (text) }
                            }
                            _ => (text),
                        } }
                    } }
                    @if let Some((note, _)) = notes.get(at) { tr { td.note colspan=(row.len()) { div { (note) } } } }
                } }
            } }
            (doubt_html(doubt.as_ref()))
            @if let Some(file) = file.filter(|_| table.rows.next().is_some()) {
                p { "These are the first " (MOST_ROWS) " rows. All are in " a href=(file) { (file) } ", beside this page." }
            }
        }
    }
}
