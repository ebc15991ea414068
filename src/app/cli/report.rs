use std::path::PathBuf;

use super::terminal::{CommandResult, print, say_all};
use crate::study::export::{PrintJob, print_figures, report};
use crate::study::report::figures::PrintSize;

/// Draw figures and one HTML page for a finished run, or figures as PDF for a paper
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  millstat report runs/diagonals\n  \
                        millstat report runs/diagonals --pdf estimates,contrasts --size 85x60mm --no-titles")]
pub struct ReportArgs {
    /// The output folder of a command such as `run`, `match`, `analyze`, `exam` or `tune`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write these figures as PDF into DIR/pdf, in place of the page. They are named as in
    /// DIR/figures, and `all` means every one
    #[arg(long, value_name = "FIGURES", value_delimiter = ',', num_args = 0..=1, default_missing_value = "all")]
    pdf: Vec<String>,
    /// The width of each PDF, or its width and height, in mm, cm, in or pt
    #[arg(long, value_name = "SIZE", default_value = "160mm", requires = "pdf")]
    size: PrintSize,
    /// Leave the titles out of the PDFs, for where a caption takes their place
    #[arg(long, requires = "pdf")]
    no_titles: bool,
}

impl ReportArgs {
    pub fn run(self) -> CommandResult {
        let order = PrintJob { names: &self.pdf, size: self.size, has_titles: !self.no_titles };
        let mut warnings = Vec::new();
        let files = match self.pdf.is_empty() {
            true => report(&self.folder)?,
            false => print_figures(&self.folder, &order, &mut warnings)?,
        };
        say_all("warning", warnings);
        let mut paths = files.iter().map(|name| self.folder.join(name));
        print(|to| paths.try_for_each(|path| writeln!(to, "{}", path.display())))
    }
}
