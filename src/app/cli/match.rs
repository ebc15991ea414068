use std::path::PathBuf;

use super::interrupt::Interrupt;
use super::options::{GateFlag, PlayFlags, ResultFlags, SamplingFlags};
use super::terminal::CommandResult;
use crate::base::error::bad_input;
use crate::experiment::definition::{Experiment, Fields};

/// Play one engine against another, in side-swapped pairs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  millstat match v2:depth=4 v1:depth=4 --opening-turns 4 --games 400\n  \
                        millstat match v2:two=20 v2 --opening-turns 4 --sprt 0,30\n  millstat match ./mine.py medium --opening-turns 4"
)]
pub struct MatchArgs {
    /// The engine whose score and Elo are shown: random, easy, medium, hard, v1:depth=3, or a
    /// program such as ./mine.py
    a: String,
    /// Its opponent
    b: String,
    /// The game, with any rule options: morabaraba:pieces=9 [default: morabaraba]
    #[arg(long)]
    variant: Option<String>,
    /// Start from this position or FEN, or from each in a file [default: the empty board]
    #[arg(long, value_name = "POSITION|FILE", allow_hyphen_values = true)]
    position: Option<String>,
    /// Random turns before the engines take over, the same in both games of a pair [default: 0]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    opening_turns: Option<String>,
    /// Fixed first turns, or a file with one opening on each line
    #[arg(long, value_name = "TURNS|FILE", visible_alias = "openings")]
    opening: Option<String>,
    /// Whether such a file is a `sample` of openings in general, or `fixed`: itself the question
    /// [default: sample]
    #[arg(long, value_name = "KIND")]
    openings_are: Option<String>,
    /// A folder for the games and tables [default: none is written]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    gate: GateFlag,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    play: PlayFlags,
}

impl MatchArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let mut fields = Fields::default();
        fields.set("name", "match", "match");
        fields.set("a", "engine A", &self.a);
        fields.set("b", "engine B", &self.b);
        fields.set_flag("variant", self.variant);
        fields.set_flag("position", self.position);
        fields.set_flag("opening_turns", self.opening_turns);
        fields.set_flag("opening", self.opening);
        fields.set_flag("openings_are", self.openings_are);
        fields.set_flag("seed", self.play.seed);
        self.sampling.apply(&mut fields);
        let experiment = Experiment::new(&fields)?;
        if self.out.is_none()
            && (self.play.needs_folder() || self.sampling.turns || self.sampling.log)
        {
            Err(bad_input!(
                "--resume, --shard, --games-format, --turns and --log need a folder: add --out DIR"
            ))?;
        }
        super::run::play(&experiment, &self.play, self.out, &self.results, self.gate, interrupt)
    }
}
