use std::path::{Path, PathBuf};

use super::interrupt::Interrupt;
use super::match_flags::{RefereeFlags, SamplingFlags};
use super::options::ResultFlags;
use super::playing::{GateFlag, PlayFlags, play};
use super::terminal::CommandResult;
use crate::experiment::definition::{Experiment, file_name_for};
use crate::run::lifecycle::fields_in;

/// Run an experiment file, or repeat the run in a result folder
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat init && millstat run experiment.toml --games 400 --out runs/first\n  \
 millstat run runs/first --out runs/again"
)]
pub struct RunArgs {
    /// The experiment, in TOML; `millstat init` writes one to start from. Or a result folder, which
    /// holds its experiment
    #[arg(value_name = "FILE|DIR")]
    file: PathBuf,
    /// The output folder [default: runs/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Let the file's [quick] table replace its keys
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    gate: GateFlag,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    referee: RefereeFlags,
    #[command(flatten)]
    play: PlayFlags,
}

impl RunArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let mut fields = if self.file.is_dir() {
            fields_in(&self.file, &interrupt.resources()?)?
        } else {
            Experiment::read_fields(&self.file)?
        };
        if self.quick {
            fields.make_quick()?;
        }
        self.sampling.apply(&mut fields);
        self.referee.apply(&mut fields);
        fields.set_flag("seed", self.play.seed);
        let name = fields.required("name", |name| Ok(file_name_for(name)))?;
        let folder = self.out.unwrap_or_else(|| Path::new("runs").join(name));
        play(fields, &self.play, Some(folder), &self.results, self.gate, interrupt)
    }
}
