use std::path::PathBuf;

use super::terminal::{CommandResult, print, say_all};
use crate::experiment::metrics::Metric;
use crate::study::export::{PrintJob, print_figures, report};
use crate::study::report::figures::PrintSize;

/// Draw figures, one HTML page and a methods paragraph for a finished run, or figures as PDF
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  millstat report runs/diagonals --metric draw\n  \
                        millstat report runs/diagonals --pdf estimates,contrasts --size 85x60mm --no-titles")]
pub struct ReportArgs {
    /// The output folder of a command such as `run`, `match`, `analyze`, `exam` or `tune`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Also draw the figures of this metric, such as draw or turns, which then ends their names.
    /// Give it once for each
    #[arg(long = "metric", value_name = "METRIC", value_delimiter = ',')]
    metrics: Vec<Metric>,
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
        let order = PrintJob {
            names: &self.pdf,
            metrics: &self.metrics,
            size: self.size,
            has_titles: !self.no_titles,
        };
        let mut warnings = Vec::new();
        let files = match self.pdf.is_empty() {
            true => report(&self.folder, &self.metrics, &mut warnings)?,
            false => print_figures(&self.folder, &order, &mut warnings)?,
        };
        say_all("warning", warnings);
        let mut paths = files.iter().map(|name| self.folder.join(name));
        print(|to| paths.try_for_each(|path| writeln!(to, "{}", path.display())))
    }
}
