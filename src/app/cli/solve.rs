use std::path::PathBuf;
use std::time::Instant;

use indicatif::HumanBytes;

use super::options::{FormatFlag, ThreadsFlag, VariantFlag};
use super::progress::progress_bar;
use super::terminal::{CommandResult, ExitStatus, print_table, say};
use crate::base::cpu::Cpu;
use crate::base::disk::{free_space, write_atomically};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::whole;
use crate::render::table::{FileRow, Format, thousands};
use crate::run::job::check_is_same_solve;
use crate::solve::{
    Censuses, EndgameRow, Label, Preparation, SectorRow, SolvePlan, Tablebase, WdlPlan,
    check_solvable, check_wdl_solvable, endgames_table, sectors_table,
};

/// Solve a game or its endgames: win, draw or loss, and in how many turns
///
/// The values hold under the variant's own three-piece limit. If it is stopped, the same command goes
/// on from the tables that are finished.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat solve --variant six-mens-morris --out tables/six\n  \
                        millstat solve --variant morabaraba --max-pieces 10 --out tables/morabaraba\n  \
                        millstat solve --variant morabaraba --wdl --out tables/morabaraba"
)]
pub struct SolveArgs {
    #[command(flatten)]
    variant: VariantFlag,
    /// Only the endgames with empty hands and at most N pieces, both sides' together [default: the
    /// whole game, placing included]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 6_u32..=24))]
    max_pieces: Option<u32>,
    /// Find win, draw or loss and the way to the next shot, which takes far less time and disk
    #[arg(long)]
    wdl: bool,
    /// Take the tables that also hold for this game from another folder of `solve --wdl`
    #[arg(long, value_name = "DIR", requires = "wdl", conflicts_with = "dry_run")]
    reuse: Option<PathBuf>,
    /// The folder of the tables
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Then work every value in the folder out again from its successors
    #[arg(long)]
    check: bool,
    /// Check only about N values, drawn at random
    #[arg(long, value_name = "N", requires = "check", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 1_u64..=1_000_000_000_000))]
    sample: Option<u64>,
    /// The seed of that sample
    #[arg(long, value_name = "N", requires = "sample", default_value_t = 1)]
    #[arg(allow_negative_numbers = true, value_parser = |text: &str| whole(text, 0..=u64::MAX))]
    seed: u64,
    /// State the memory and disk that it needs, and write nothing
    #[arg(long, conflicts_with_all = ["force", "check"])]
    dry_run: bool,
    /// Solve anew, and replace the tables in the folder once that is finished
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
        (if self.wdl { check_wdl_solvable } else { check_solvable })(&variant).at("--variant")?;
        let other =
            self.reuse.as_deref().map(Tablebase::open_as_it_is).transpose().at("--reuse")?;
        let (pool, began) = (self.threads.pool()?, Instant::now());
        let counts_file = if self.wdl { SectorRow::FILE } else { EndgameRow::FILE };
        let kept = Label::read(&self.out)?.filter(|_| !self.force);
        let tables = Tablebase::labelled(kept.unwrap_or(Label::new(variant)), &self.out, cpu);
        if tables.are_outdated_for(&variant) {
            Err(tables.outdated_until(&variant, "this command again with --force"))?;
        }
        check_is_same_solve(&self.out, tables.variant, variant)?;
        let mut folder = Preparation::new(tables, counts_file, self.force)?;
        let mut censuses = if self.dry_run {
            Censuses::new()
        } else {
            pool.install(|| self.check_kept(&folder.tables))?
        };
        let mut taken = None;
        if let Some(other) = other {
            let (name, reused) = (
                other.folder.clone(),
                pool.install(|| folder.reuse(other, self.max_pieces)).at("--reuse")?,
            );
            taken = Some(format!("Took {} tables from {}", reused.len(), name.display()));
            censuses.extend(reused);
        }
        let has_work = self.state_needs(&folder)?;
        if self.dry_run {
            return Ok(ExitStatus::Done);
        }

        // With nothing to write, it must also work in a folder that can only be read.
        let path = self.out.join(counts_file);
        let writes = has_work || folder.changes_folder() || !self.out.exists();
        let lock = writes.then(|| folder.carry_out()).transpose()?;
        taken.into_iter().for_each(say);
        censuses.extend(pool.install(|| self.solve(&folder.tables))?);
        folder.put_in_place()?;
        let counts =
            |variant| (if self.wdl { sectors_table } else { endgames_table })(variant, &censuses);
        // The file of an earlier release stays as it is, and names the game as its label does.
        let text = counts(folder.tables.label.named).into_text(Format::Csv);
        if lock.is_some() || std::fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            let _lock = lock.map_or_else(|| folder.carry_out(), Ok)?;
            write_atomically(&path, text)?;
            let seconds = began.elapsed().as_secs_f64();
            say(format_args!("Wrote {} in {seconds:.1} s", self.out.display()));
        }
        let mut tables = folder.tables;
        tables.look_for_tables();
        if self.check {
            pool.install(|| self.check(&tables))?;
        }
        if let Some(value) = tables.value(variant.start())? {
            say(format_args!("From the start, perfect play gives first a {value}."));
        }
        print_table(counts(variant), self.format.format)
    }

    /// Tells whether there is anything to solve.
    fn state_needs(&self, folder: &Preparation) -> Result<bool> {
        let tables = &folder.tables;
        let (to_solve, solved, memory, disk) = if self.wdl {
            let plan = WdlPlan::new(tables, self.max_pieces);
            (plan.sectors(), tables.wdl.sectors().len(), plan.memory(), plan.disk())
        } else {
            let plan = SolvePlan::new(tables, self.max_pieces);
            (plan.sectors(), tables.distances.sectors().len(), plan.memory(), plan.entries())
        };
        say(format_args!(
            "{}: {to_solve} tables to solve, {solved} solved already. It needs about {} of memory and {} of disk.\n\
             If it is stopped, the same command goes on.",
            tables.variant,
            HumanBytes(memory),
            HumanBytes(disk),
        ));
        match free_space(&self.out).filter(|&free| free < disk).map(HumanBytes) {
            Some(free) if self.wdl && !self.dry_run => Err(bad_input!(
                "the disk has only {free} free: make room, or choose another --out"
            ))?,
            Some(free) => say(format_args!("warning: the disk has only {free} free")),
            None => {}
        }
        Ok(to_solve > 0)
    }

    /// Reads the tables that it goes on from, and refuses one that is damaged.
    fn check_kept(&self, tables: &Tablebase) -> Result<Censuses> {
        let timed = tables.distances.censuses();
        if self.wdl { timed.and(tables.ways.censuses()).and(tables.wdl.censuses()) } else { timed }
    }

    fn solve(&self, tables: &Tablebase) -> Result<Censuses> {
        match self.wdl {
            true => WdlPlan::new(tables, self.max_pieces).solve(&progress_bar("steps")),
            false => SolvePlan::new(tables, self.max_pieces).solve(&progress_bar("positions")),
        }
    }

    fn check(&self, tables: &Tablebase) -> Result<()> {
        let (checked, which) = match self.sample {
            Some(size) => (
                tables.check_sample(size, self.seed, &progress_bar("positions"))?,
                "sampled values",
            ),
            None => (tables.check(&progress_bar("positions"))?, "values"),
        };
        let progress = match tables.have_every_way() {
            true => ", and every win among them makes progress.",
            false => ". Tables of an earlier release cannot show that every win makes progress.",
        };
        say(format_args!(
            "All {} {which} follow from their successors{progress}",
            thousands(checked)
        ));
        Ok(())
    }
}
