use std::io::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;

use super::going_on::{OccupiedFlags, interrupted, offer_to_resume};
use super::interrupt::Interrupt;
use super::options::{EncodingFlag, FormatFlag, ThreadsFlag};
use super::terminal::{CommandResult, print, print_table, say, say_all, say_caveats};
use crate::base::input::whole;
use crate::engine::LoadedSpec;
use crate::game::Variant;
use crate::render::table::{Format, Table, printable};
use crate::solve::Tablebase;
use crate::study::export::refresh_report;
use crate::study::report::wrapped;
use crate::study::review::judging::{EngineJudge, Judge};
use crate::study::review::{ReviewJob, ReviewView, trust};

/// Say why an engine or a person loses: the mistakes by phase, and those that decided games
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat review runs/mine\n  millstat review club.pgn --tables tables/nine --out runs/club"
)]
pub struct ReviewArgs {
    /// The output folder of `run` or `match`, a CSV or PGN file of games, or a list of turns
    #[arg(value_name = "DIR|FILE")]
    games: PathBuf,
    /// The engine that judges every turn. It should be stronger than the players [default: v4 where
    /// it knows the game, and else v3]
    #[arg(long, value_name = "ENGINE", value_parser = LoadedSpec::open)]
    judge: Option<LoadedSpec>,
    /// The least loss in the judge's score that is a mistake [default: for v4 400, which is a fifth
    /// of a point; for others 50, where a piece is about 100]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 1_i32..=2000))]
    threshold: Option<i32>,
    /// Judge by a folder that `solve` wrote; give one for each game
    #[arg(long, value_name = "DIR", conflicts_with_all = ["judge", "threshold"])]
    tables: Vec<PathBuf>,
    /// The game that a file's games are of [default: the one that each names]
    #[arg(long)]
    variant: Option<Variant>,
    /// The folder for mistakes.csv and review.csv [default: the run's, or runs/review-of-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    occupied: OccupiedFlags,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    format: FormatFlag,
}

impl ReviewArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let all: Vec<_> = self.tables.iter().map(|dir| Tablebase::open(dir)).try_collect()?;
        let runner = self.threads.runner("games", interrupt)?;
        let judge = match all.is_empty() {
            true => Judge::Engine(EngineJudge {
                engine: self.judge,
                threshold: self.threshold,
                resources: runner.resources.clone(),
            }),
            false => Judge::Tables { all: &all, follows_course: false },
        };
        let job = ReviewJob {
            games: self.encoding.of(&self.games),
            out: self.out.as_deref(),
            if_occupied: self.occupied.if_occupied(),
            variant: self.variant,
            judge,
        };
        let review = job.run(&runner);
        runner.progress.finish();
        let if_occupied = Some(job.if_occupied);
        let Some(review) = offer_to_resume(review, if_occupied)? else {
            return Ok(interrupted(if_occupied));
        };
        say_all("note", &review.notes);
        say_all("warning", refresh_report(&review.folder));
        let folder = review.folder.display();
        say(format_args!(
            "Wrote {folder}. To see the worst positions on boards: millstat report {folder}"
        ));
        let trust = trust(&review.rows);
        let printed = match self.format.format {
            format @ (Format::Csv | Format::Json) => print_table(Table::of(review.rows), format),
            Format::Table => {
                let view = review.view()?;
                print(|to| write_review(&view, to))
            }
            format => print_table(review.view()?.digest(), format),
        };
        say_caveats(trust);
        printed
    }
}

fn write_review(view: &ReviewView, to: &mut dyn Write) -> io::Result<()> {
    for told in view.games.iter().filter(|_| view.is_of_few_games) {
        writeln!(to, "{}. {}.", told.cited.title(), printable(&told.players()))?;
        let notes = view.notes_on(told);
        for (turn, note) in &notes {
            writeln!(to, "{}", wrapped(&format!("  Turn {turn}: {note}"), "    "))?;
        }
        writeln!(to, "{}", if notes.is_empty() { "  The judge found no mistake.\n" } else { "" })?;
    }
    view.digest().write(Format::Table, to)?;
    writeln!(to, "\n{}", view.answer().lines().map(printable).join("\n"))
}
