use std::path::PathBuf;
use std::time::Instant;

use indicatif::HumanBytes;

use super::options::{FormatFlag, ThreadsFlag, VariantFlag};
use super::progress::progress_bar;
use super::terminal::{CommandResult, ExitStatus, print_table, say};
use crate::cpu::Cpu;
use crate::disk::free_space;
use crate::error::Locate;
use crate::input::whole;
use crate::solve::{
    SolvePlan, Tables, check_folder, check_solvable, claim_folder, clear_folder, write_endgames,
};
use crate::table::{Table, thousands};

/// Solve a game or its endgames: win, draw or loss, and in how many turns
///
/// Repetition and the counting draws are ignored. If it is stopped, the same command goes on from
/// the tables that are finished.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat solve --variant six-mens-morris --out tables/six\n  \
                        millstat solve --variant morabaraba --max-pieces 10 --out tables/morabaraba"
)]
pub struct SolveArgs {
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

impl SolveArgs {
    pub fn run(self) -> CommandResult {
        let (variant, cpu) = (self.variant.variant, Cpu::from_environment()?);
        check_solvable(&variant).at("--variant")?;
        if self.force {
            clear_folder(&self.out)?;
        }
        let (pool, began) = (self.threads.pool()?, Instant::now());
        let mut tables = Tables::of_variant(variant, &self.out, cpu);
        check_folder(&tables)?;
        let plan = SolvePlan::new(&tables, self.max_pieces);
        say(format_args!(
            "{variant}: {} tables to solve, {} solved already. It needs about {} of memory and {} of disk.\n\
             If it is stopped, the same command goes on.",
            plan.sectors(),
            tables.sectors().len(),
            HumanBytes(plan.memory()),
            HumanBytes(plan.entries()),
        ));
        if let Some(free) = free_space(&self.out).filter(|&free| free < plan.entries()) {
            say(format_args!("warning: the disk has only {} free", HumanBytes(free)));
        }
        if self.dry_run {
            return Ok(ExitStatus::Done);
        }
        let _lock = claim_folder(&tables)?;
        let mut censuses = tables.censuses()?;
        censuses.extend(pool.install(|| plan.solve(&progress_bar("positions")))?);
        tables.look_for_tables();
        let endgames = Table::of(write_endgames(&tables, &censuses)?);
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
