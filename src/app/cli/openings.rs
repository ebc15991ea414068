use std::path::PathBuf;

use itertools::Itertools;

use super::options::ThreadsFlag;
use super::progress::progress_bar;
use super::terminal::{CommandResult, ExitStatus, print, say};
use crate::base::disk::{check_is_new, write_new_file};
use crate::base::error::{Locate, bad_input};
use crate::base::input::{number, whole};
use crate::engine::book::{Balance, distinct, drawn};
use crate::engine::{LoadedSpec, Resources};
use crate::experiment::definition::{GAME_MARK, REDUCED_MARK};
use crate::game::Variant;
use crate::render::table::thousands;
use crate::solve::Tablebase;

/// Write all distinct openings of a given length, up to symmetry
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat openings --turns 3 --balanced --out book.txt\n  \
                        millstat match hard medium --opening book.txt")]
pub struct OpeningsArgs {
    /// The game, with any rule options [default: that of --tables, or else morabaraba]
    #[arg(long)]
    variant: Option<Variant>,
    /// The length of each opening
    #[arg(long, value_name = "K", value_parser = |text: &str| whole(text, 1_u32..=24))]
    turns: u32,
    /// Keep only those that are true draws, by a folder that `solve` wrote
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Keep only those after which the first player scores about a half in self-play
    #[arg(long)]
    balanced: bool,
    /// The engine that plays those games. A little noise keeps them from being one game
    #[arg(long, value_name = "ENGINE", default_value = "v2:depth=4,noise=0.02")]
    #[arg(value_parser = LoadedSpec::open, requires = "balanced")]
    judge: LoadedSpec,
    /// How many games it plays from each opening
    #[arg(long, value_name = "N", default_value_t = 40, requires = "balanced")]
    #[arg(value_parser = |text: &str| whole(text, 1_u64..=1_000_000))]
    games: u64,
    /// How far the score may lie from a half
    #[arg(long, default_value_t = 0.1, value_parser = |text: &str| number(text, 0.0..=0.5), requires = "balanced")]
    margin: f64,
    /// The seed of those games
    #[arg(long, default_value_t = 1, requires = "balanced", value_parser = super::options::seed, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

impl OpeningsArgs {
    pub fn run(self) -> CommandResult {
        let Self { turns, ref judge, games, margin, seed, .. } = self;
        let tables = self.tables.as_deref().map(Tablebase::open).transpose().at("--tables")?;
        let variant = self.variant.or(tables.as_ref().map(|it| it.variant)).unwrap_or_default();
        self.out.iter().try_for_each(|out| check_is_new(out, self.force))?;
        judge.check(&variant).at("--judge")?;
        let mut openings = distinct(&variant, turns).at("--turns")?;
        let all = thousands(openings.len() as u64);
        let mut text =
            format!("# millstat openings, {GAME_MARK}{variant}, {turns} turns, {REDUCED_MARK}\n");
        if let Some(tables) = &tables {
            tables.check_serve(&variant).at("--tables")?;
            openings = drawn(openings, tables).at("--tables")?;
            text += "# Drawn: with perfect play, neither side wins after any of these\n";
        }
        if self.balanced {
            let (resources, progress) = (Resources::from_environment()?, progress_bar("openings"));
            let balance = Balance { judge: judge.clone(), games, margin, seed };
            let pool = self.threads.pool()?;
            openings = pool.install(|| balance.keep(openings, &variant, &resources, &progress))?;
            text += &format!(
                "# Balanced: first scores 0.5 ± {margin} in {games} games of {judge}, seed {seed}\n"
            );
        }
        if openings.is_empty() {
            let margin = if self.balanced { "raise --margin, or " } else { "" };
            Err(bad_input!("none of the {all} openings is left: {margin}change --turns"))?;
        }
        text.extend(openings.iter().map(|opening| opening.turns.iter().join(" ") + "\n"));
        say(format_args!("{} of {all} distinct openings", thousands(openings.len() as u64)));
        let Some(out) = &self.out else { return print(|to| to.write_all(text.as_bytes())) };
        write_new_file(out, self.force, text.as_bytes())?;
        Ok(ExitStatus::Done)
    }
}
