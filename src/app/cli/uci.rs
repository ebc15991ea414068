use std::sync::Arc;

use super::options::VariantFlag;
use super::terminal::{CommandResult, ExitStatus, fresh_seed};
use crate::base::error::Locate;
use crate::engine::uci::{Server, serve};
use crate::engine::{LoadedSpec, Resources};

/// Serve an engine on standard input and output, in Sanmill's dialect of UCI
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat uci --engine hard\n  printf 'position startpos moves d2\\ngo depth 6\\n' | millstat uci --engine v3"
)]
pub struct UciArgs {
    /// The engine; the option `Engine` changes it
    #[arg(long, default_value = "v3", value_parser = LoadedSpec::open)]
    engine: LoadedSpec,
    #[command(flatten)]
    variant: VariantFlag,
    /// The seed of its choices; the option `Seed` changes it [default: a new one each time]
    #[arg(long, value_parser = super::options::seed, allow_negative_numbers = true)]
    seed: Option<u64>,
}

impl UciArgs {
    pub fn run(self) -> CommandResult {
        let (seed, halted) = (self.seed.unwrap_or_else(fresh_seed), Arc::default());
        let resources = Resources::from_environment()?.halted_by(Arc::clone(&halted));
        self.engine.check(&self.variant.variant).at("--engine")?;
        serve(Server::new(self.engine, self.variant.variant, seed, resources), &halted)?;
        Ok(ExitStatus::Done)
    }
}
