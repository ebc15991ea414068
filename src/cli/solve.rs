use std::path::PathBuf;
use std::time::Instant;

use indicatif::HumanBytes;

use super::options::{FormatFlag, ThreadsFlag, VariantFlag};
use super::terminal::{Exit, Outcome, print_table, progress_bar, say};
use crate::cpu::Cpu;
use crate::error::Locate;
use crate::input::whole;
use crate::report::readable::thousands;
use crate::solve::{Plan, Tables, check_solvable};
use crate::store::free_space;
use crate::study::solving::{check_folder, claim, clear, sum_up};

/// Solve a game or its endgames: win, draw or loss, and in how many turns
///
/// Repetition and the counting draws are ignored. If it is stopped, the same command goes on from
/// the tables that are finished.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat solve --variant six-mens-morris --out tables/six\n  \
                        millstat solve --variant morabaraba --max-pieces 10 --out tables/morabaraba"
)]
pub struct Args {
    #[command(flatten)]
    variant: VariantFlag,
    /// Only the endgames with empty hands and at most N pieces, both sides' together [default: the
    /// whole game, placing included]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 6_u32..=24))]
    max_pieces: Option<u32>,
    /// The folder of the tables
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Then work every value in the folder out again from its successors
    #[arg(long)]
    check: bool,
    /// State the memory and disk that it needs, and write nothing
    #[arg(long, conflicts_with_all = ["force", "check"])]
    dry_run: bool,
    /// Go on from the tables in the folder, as it does anyway
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    /// Remove the tables in the folder first
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub fn run(self) -> Outcome {
        let (variant, cpu) = (self.variant.variant, Cpu::from_environment()?);
        check_solvable(&variant).at("--variant")?;
        if self.force {
            clear(&self.out)?;
        }
        let (pool, open) = (self.threads.pool()?, || Tables::of_variant(variant, &self.out, cpu));
        let (began, before) = (Instant::now(), open());
        check_folder(&before)?;
        let plan = Plan::new(&before, self.max_pieces);
        say(format_args!(
            "{variant}: {} tables to solve, {} solved already. It needs about {} of memory and {} of disk.\n\
             If it is stopped, the same command goes on.",
            plan.sectors(),
            before.sectors().len(),
            HumanBytes(plan.memory()),
            HumanBytes(plan.entries()),
        ));
        if let Some(free) = free_space(&self.out).filter(|&free| free < plan.entries()) {
            say(format_args!("warning: the disk has only {} free", HumanBytes(free)));
        }
        if self.dry_run {
            return Ok(Exit::Done);
        }
        let _lock = claim(&before)?;
        before.sectors().into_iter().try_for_each(|sector| before.read(sector).map(drop))?;
        pool.install(|| plan.solve(&progress_bar("positions")))?;

        let tables = open();
        let endgames = sum_up(&tables)?;
        say(format_args!("Wrote {} in {:.1} s", self.out.display(), began.elapsed().as_secs_f64()));
        if self.check {
            let checked = pool.install(|| tables.check(&progress_bar("positions")))?;
            say(format_args!("All {} values follow from their successors.", thousands(checked)));
        }
        if let Some(value) = tables.value(variant.start())? {
            say(format_args!("From the start, perfect play gives first a {value}."));
        }
        print_table(endgames, self.format.format)
    }
}
