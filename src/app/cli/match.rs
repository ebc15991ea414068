use std::path::PathBuf;

use super::interrupt::Interrupt;
use super::match_flags::{OpeningFlags, RefereeFlags, SamplingFlags};
use super::options::ResultFlags;
use super::playing::{GateFlag, NEEDS_A_FOLDER, PlayFlags};
use super::terminal::CommandResult;
use crate::base::error::bad_input;
use crate::experiment::definition::Fields;

/// Play one engine against another, in side-swapped pairs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  millstat match v2:depth=4 v1:depth=4 --games 400\n  \
                        millstat match v2:two=20 v2 --sprt 0,30\n  millstat match ./mine.py medium")]
pub struct MatchArgs {
    /// The engine whose score and Elo are shown: random, easy, medium, hard, v1:depth=3, or a
    /// program such as ./mine.py or git:HEAD~1:mine.py
    a: String,
    /// Its opponent
    b: String,
    /// A folder for the games and tables [default: none is written]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    gate: GateFlag,
    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    sampling: SamplingFlags,
    #[command(flatten)]
    referee: RefereeFlags,
    #[command(flatten)]
    play: PlayFlags,
}

impl MatchArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let mut fields = Fields::default();
        fields.set("name", "match", "match");
        fields.set("a", "engine A", &self.a);
        fields.set("b", "engine B", &self.b);
        self.openings.apply(&mut fields);
        fields.set_flag("seed", self.play.seed);
        self.sampling.apply(&mut fields);
        self.referee.apply(&mut fields);
        if self.out.is_none() && (self.play.needs_folder() || self.referee.needs_folder()) {
            Err(bad_input!("{NEEDS_A_FOLDER}"))?;
        }
        super::playing::play(fields, &self.play, self.out, &self.results, self.gate, interrupt)
    }
}
