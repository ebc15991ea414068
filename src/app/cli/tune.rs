use std::path::PathBuf;

use super::options::{ThreadsFlag, VariantFlag};
use super::progress::progress_bar;
use super::terminal::{CommandResult, ExitStatus, say};
use crate::base::disk::{check_is_new, write_new_file};
use crate::base::error::bad_input;
use crate::base::input::whole;
use crate::engine::v3::Tuner;
use crate::engine::{LoadedSpec, PlayerSpec, Resources};

/// Tune the weights of v3 by self-play
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat tune --variant lasker-morris --out lasker.csv\n  \
                        millstat match v3:nodes=5000,weights=lasker.csv v3:nodes=5000 --variant lasker-morris \
                        --opening-turns 4 --sprt 0,20")]
pub struct TuneArgs {
    #[command(flatten)]
    variant: VariantFlag,
    /// The v3 that plays, with the weights to start from
    #[arg(long, default_value = "v3:nodes=2000,weights=plain", value_parser = LoadedSpec::open)]
    engine: LoadedSpec,
    /// Each round plays games with the last round's weights, and fits new ones
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = |text: &str| whole(text, 1_u64..=1000))]
    rounds: u64,
    /// Games in each round
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = |text: &str| whole(text, 1_u64..=1_000_000))]
    games: u64,
    /// The seed of those games
    #[arg(long, default_value_t = 1, value_parser = super::options::seed, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// The file of weights to write, for v3:weights=FILE
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
}

impl TuneArgs {
    pub fn run(self) -> CommandResult {
        let PlayerSpec::V3(player) = PlayerSpec::clone(&self.engine) else {
            return Err(bad_input!("--engine: only v3 can be tuned, not `{}`", self.engine))?;
        };
        check_is_new(&self.out, self.force)?;
        let variant = self.variant.variant;
        let weights = self.engine.weights(&player, &variant.rules);
        let tuner = Tuner { variant, player, weights, games: self.games, seed: self.seed };
        let resources = Resources::from_environment()?;
        let weights = self
            .threads
            .pool()?
            .install(|| tuner.tune(self.rounds, &resources, &progress_bar("games")));
        write_new_file(&self.out, self.force, weights.to_string().as_bytes())?;
        say(format_args!("Wrote {}", self.out.display()));
        Ok(ExitStatus::Done)
    }
}
