//! The paragraph with its command and its citation, as a file and as a part of the page.

use itertools::chain;

use super::command_line::CommandLine;
use crate::render::table::markdown;
use crate::run::store::{Job, Manifest};
use crate::study::report::section::Section;

pub const METHODS: &str = "methods.md";

pub struct Methods {
    sentences: Vec<String>,
    /// The command that repeats it, which the last sentence leads up to.
    command: Option<CommandLine>,
    /// That of the millstat which did the work.
    version: String,
}

impl Methods {
    pub fn new(
        manifest: &Manifest,
        mut sentences: Vec<String>,
        command: Option<CommandLine>,
    ) -> Self {
        let repeats = match manifest.job {
            Job::Run(_) | Job::ReproducePart(_) => {
                "In the result folder, this command repeats the games"
            }
            Job::Reproduce(_) => "This command repeats them all",
            _ => "Given any files that it read and any options for them, this command repeats it",
        };
        sentences.extend(command.as_ref().map(|_| match manifest.reproducible {
            true => format!("{repeats} exactly:"),
            false => format!(
                "{repeats}, though another program or a limit on time may change the results:"
            ),
        }));
        Self { sentences, command, version: manifest.program_version.clone() }
    }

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
