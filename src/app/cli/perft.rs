use super::options::{PositionFlag, VariantFlag};
use super::terminal::{CommandResult, print};
use crate::base::error::bad_input;
use crate::base::input::whole;
use crate::engine::DEEPEST;

/// Count the sequences of turns of a given length, to check the rules
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat perft --variant morabaraba --depth 5")]
pub struct PerftArgs {
    #[command(flatten)]
    variant: VariantFlag,
    #[command(flatten)]
    position: PositionFlag,
    /// The number of turns
    #[arg(long, value_name = "N", value_parser = |text: &str| whole(text, 0..=DEEPEST), allow_negative_numbers = true)]
    depth: u32,
}

impl PerftArgs {
    pub fn run(self) -> CommandResult {
        let variant = self.variant.variant;
        let position = self.position.read(&variant)?;
        match variant.perft(position, self.depth) {
            u64::MAX => Err(bad_input!("--depth: the count does not fit in 64 bits"))?,
            count => print(|to| writeln!(to, "{count}")),
        }
    }
}
