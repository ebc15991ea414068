use itertools::Itertools;

use super::options::{FormatFlag, PositionFlag, VariantFlag};
use super::terminal::{Outcome, print_table};
use crate::engine::{EngineSpec, Resources};
use crate::error::Locate;
use crate::game::Game;
use crate::report::{Table, row};

/// Give an engine's score for a position, and all its best turns
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  millstat search --position b6/e3/11,11/first --engine v2:depth=4"
)]
pub struct Args {
    #[command(flatten)]
    variant: VariantFlag,
    #[command(flatten)]
    position: PositionFlag,
    /// The engine, with any settings
    #[arg(long, default_value = "medium")]
    engine: EngineSpec,
    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub fn run(self) -> Outcome {
        let variant = self.variant.variant;
        let position = self.position.read(&variant)?;
        let resources = Resources::from_environment()?;
        let analysis = self
            .engine
            .analyse_game(&Game::from_position(variant, position), &resources)
            .at("--engine")?;
        let row = row![analysis.score, analysis.best.iter().join(" ")];
        print_table(Table::new("score,best", [row]), self.format.format)
    }
}
