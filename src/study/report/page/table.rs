//! A table on the page.

use maud::{Markup, html};

use crate::study::report::section::SectionTable;

const MOST_ROWS: usize = 120;

impl SectionTable {
    /// A verdict links to the section that it comes from, if that is one of the `others`.
    pub(super) fn html(self, others: &[&String]) -> Markup {
        let Self { title, file, mut table, notes } = self;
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
            @if let Some(file) = file.filter(|_| table.rows.next().is_some()) {
                p { "These are the first " (MOST_ROWS) " rows. All are in " a href=(file) { (file) } ", beside this page." }
            }
        }
    }
}
