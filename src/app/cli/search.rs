use std::iter::zip;

use itertools::Itertools;

use super::options::{FormatFlag, PositionFlag, VariantFlag};
use super::terminal::{CommandResult, print_table};
use crate::base::error::Locate;
use crate::engine::{LoadedSpec, Resources};
use crate::game::Game;
use crate::render::table::Table;

/// Give an engine's score for a position, and all its best turns
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  millstat search --position b6/e3/11,11/first --engine v2:depth=4"
)]
pub struct SearchArgs {
    #[command(flatten)]
    variant: VariantFlag,
    #[command(flatten)]
    position: PositionFlag,
    /// The engine, with any settings
    #[arg(long, default_value = "medium", value_parser = LoadedSpec::open)]
    engine: LoadedSpec,
    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Default, serde::Serialize)]
struct SearchRow {
    score: i32,
    best: String,
}

impl SearchArgs {
    pub fn run(self) -> CommandResult {
        let variant = self.variant.variant;
        let game = Game::from_position(variant, self.position.read(&variant)?);
        let resources = Resources::from_environment()?;
        let analysis = self.engine.analyse(&game, &resources).at("--engine")?;
        let row = SearchRow { score: analysis.score, best: analysis.best.iter().join(" ") };
        let mut table = Table::of([row]);
        for (name, chance) in zip(["win", "draw", "loss"], analysis.chances.into_iter().flatten()) {
            table = table.with_column(name, [(f64::from(chance) / 1000.0).into()]);
        }
        print_table(table, self.format.format)
    }
}
