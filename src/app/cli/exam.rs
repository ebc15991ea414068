use std::path::{Path, PathBuf};

use super::going_on::{OccupiedFlags, interrupted, offer_to_resume};
use super::interrupt::Interrupt;
use super::options::{BuildFlag, EncodingFlag, FormatFlag, ThreadsFlag, seed};
use super::progress::progress_bar;
use super::terminal::{CommandResult, print, print_table, say, say_all};
use crate::base::error::{Locate, bad_input};
use crate::base::input::whole;
use crate::engine::Resources;
use crate::game::Variant;
use crate::render::table::{Format, Table};
use crate::run::job::IfOccupied;
use crate::solve::Tablebase;
use crate::stats::{Confidence, Inference};
use crate::study::exam::{ExamJob, Questions, conclusion, digest, make_questions};
use crate::study::export::refresh_report;
use crate::study::report::wrapped;

/// Set engines positions with known true values, and count the wins and draws thrown away
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  millstat exam medium ./mine.py --out runs/exam\n  \
                        millstat exam --tables tables/six --count 500 > six.csv")]
pub struct ExamArgs {
    /// The engines, which may be programs
    #[arg(value_name = "ENGINE", required_unless_present = "tables")]
    engines: Vec<String>,
    /// The game, with any rule options [default: the one that --positions names, or else morabaraba]
    #[arg(long)]
    variant: Option<Variant>,
    /// A CSV file with the columns `position`, `best` and `variant` [default: the game's built-in positions]
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// Set no engine, but print such a file, with the answers from a folder that `solve` wrote
    #[arg(long, value_name = "DIR", conflicts_with_all = ["engines", "variant", "positions", "out", "format", "build"])]
    tables: Option<PathBuf>,
    /// How many positions that file has
    #[arg(
        long,
        value_name = "N",
        default_value_t = 4000,
        conflicts_with = "engines",
        allow_negative_numbers = true
    )]
    #[arg(value_parser = |text: &str| whole(text, 1..=1_000_000_usize))]
    count: usize,
    /// The number that all random choices follow from
    #[arg(long, default_value_t = 1, value_parser = seed, allow_negative_numbers = true)]
    seed: u64,
    /// The level of the intervals [default: 0.95]
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    confidence: Option<Confidence>,
    /// A folder for exam.csv and answers.csv [default: none is written]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    build: BuildFlag,
    #[command(flatten)]
    occupied: OccupiedFlags,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    format: FormatFlag,
}

impl ExamArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let if_occupied = self.occupied.if_occupied();
        if self.out.is_none() && if_occupied != IfOccupied::Refuse {
            Err(bad_input!("--resume and --force need a folder: add --out DIR"))?;
        }
        if let Some(tables) = &self.tables {
            return self.print_questions(tables);
        }
        let engines = self.build.open(self.engines.iter().map(|engine| ("engine", &**engine)))?;
        let mut notes = Vec::new();
        let questions = match &self.positions {
            Some(file) => Questions::read(&self.encoding.of(file), self.variant, &mut notes)?,
            None => Questions::built_in(self.variant.unwrap_or_default())?,
        };
        say_all("note", notes);
        let job = ExamJob {
            questions,
            engines: &engines,
            seed: self.seed,
            inference: Inference {
                confidence: self.confidence.unwrap_or_default(),
                ..Inference::default()
            },
            out: self.out.as_deref(),
            if_occupied,
        };
        let runner = self.threads.runner("answers", interrupt)?;
        let rows = job.run(&runner);
        runner.progress.finish();
        let if_occupied = self.out.as_ref().map(|_| if_occupied);
        let Some(rows) = offer_to_resume(rows, if_occupied)? else {
            return Ok(interrupted(if_occupied));
        };
        if let Some(out) = &self.out {
            say_all("warning", refresh_report(out));
            let out = out.display();
            say(format_args!("Wrote {out}. To see wrong answers on boards: millstat report {out}"));
        }
        match self.format.format {
            format @ (Format::Csv | Format::Json) => print_table(Table::of(rows), format),
            Format::Table => print(|to| {
                digest(&rows).write(Format::Table, to)?;
                writeln!(to, "\n{}", wrapped(&conclusion(&rows), ""))
            }),
            format => print_table(digest(&rows), format),
        }
    }

    fn print_questions(&self, tables: &Path) -> CommandResult {
        let (tables, resources) =
            (Tablebase::open(tables).at("--tables")?, Resources::from_environment()?);
        let progress = progress_bar("positions");
        let questions = self
            .threads
            .pool()?
            .install(|| make_questions(&tables, (self.count, self.seed), &resources, &progress));
        progress.finish_and_clear();
        print_table(questions?.table(), Format::Csv)
    }
}
