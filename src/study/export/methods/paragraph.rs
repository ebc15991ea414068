//! The paragraph with its command and its citation, as a file and as a part of the page.

use itertools::chain;

use crate::render::table::markdown;
use crate::study::export::command_line::CommandLine;
use crate::study::report::Section;

pub const METHODS: &str = "methods.md";

pub struct Methods {
    pub sentences: Vec<String>,
    /// The command that repeats it, which the last sentence leads up to.
    pub command: Option<CommandLine>,
    /// That of the millstat which did the work.
    pub version: String,
}

impl Methods {
    pub fn markdown(&self) -> String {
        let paragraph = markdown(&self.sentences.join(" "));
        // No fence could be closed by what an indented block holds.
        let command =
            self.command.as_ref().map(|command| format!("    {command}\n\n")).unwrap_or_default();
        format!("# Methods\n\n{paragraph}\n\n{command}```bibtex\n{}\n```\n", self.citation())
    }

    pub fn section(&self) -> Section {
        Section {
            name: "methods".into(),
            question: "Methods".into(),
            paragraphs: vec![self.sentences.join(" ")],
            to_copy: chain(self.command.as_ref().map(CommandLine::to_string), [self.citation()])
                .collect(),
            ..Section::default()
        }
    }

    /// As in CITATION.cff. Plain BibTeX has no type for software.
    fn citation(&self) -> String {
        let version: String =
            self.version.chars().filter(|c| c.is_alphanumeric() || ".-".contains(*c)).collect();
        format!(
            "@misc{{millstat,\n  author = {{{{The millstat authors}}}},\n  \
             title  = {{{{millstat}}: seeded engine tournaments for the mill games}},\n  \
             note   = {{Version {version}}}\n}}"
        )
    }
}
