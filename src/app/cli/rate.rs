use std::path::PathBuf;

use super::interrupt::Interrupt;
use super::options::{BuildFlag, ResultFlags};
use super::playing::{GateFlag, NEEDS_A_FOLDER, PlayFlags, play};
use super::terminal::CommandResult;
use crate::base::error::{Locate, bad_input};
use crate::experiment::definition::{Experiment, RatingScale, keys};
use crate::game::Variant;

/// Rate engines on a fixed scale, or a program's whole history from git
///
/// Each engine plays a ladder of ten built-in engines on the standard openings. On that scale
/// `medium` is 1500. With several engines, each is also compared with the one before it.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  millstat rate ./mine.py\n  \
                        millstat rate git:v1..HEAD:mine.py --out runs/history\n  \
                        millstat rate git:HEAD~1:engine git:HEAD:engine --build make")]
pub struct RateArgs {
    /// A built-in engine, a program such as ./mine.py, one from a commit such as git:HEAD~1:mine.py,
    /// or a history such as git:v1..HEAD:mine.py
    #[arg(value_name = "ENGINE", required = true)]
    engines: Vec<String>,
    /// The game: morabaraba or nine-mens-morris
    #[arg(long, default_value_t)]
    variant: Variant,
    /// Games for each engine; the cap if it stops early [default: 2000, which give about ±30, or a
    /// cap of 1000000]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    /// Stop when every interval's half-width is at most H Elo, such as 15
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    precision: Option<String>,
    /// The level of the intervals [default: 0.95]
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    confidence: Option<String>,
    /// A folder for the games and tables [default: none is written]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    programs: ProgramFlags,
    #[command(flatten)]
    play: PlayFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Programs")]
struct ProgramFlags {
    #[command(flatten)]
    build: BuildFlag,
    /// An experiment file that declares an engine, as one for UCI needs
    #[arg(long, value_name = "FILE")]
    declarations: Option<PathBuf>,
    /// Seconds for the rated engine's game and for each of its turns, such as 10+0.1
    #[arg(long, value_name = "BASE+INCREMENT")]
    clock: Option<String>,
    /// Start each program anew for every game
    #[arg(long)]
    restart_programs: bool,
    /// Write turns.csv, with the score, nodes and time of every turn
    #[arg(long)]
    turns: bool,
    /// Keep in logs/ what programs said and were told, also where they do not forfeit
    #[arg(long)]
    log: bool,
}

impl RateArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let ProgramFlags { build, declarations, clock, restart_programs, turns, log } =
            self.programs;
        if self.out.is_none() && (self.play.needs_folder() || turns || log) {
            Err(bad_input!("{NEEDS_A_FOLDER}"))?;
        }
        let scale = RatingScale::of(&self.variant).at("--variant")?;
        let declared = declarations.as_deref().map(Experiment::read_fields).transpose()?;
        let mut fields = declared.unwrap_or_default();
        fields.keep_only(|key| [keys::EXTERNAL, keys::FILES, keys::BUILD.name].contains(&key));
        fields.set(keys::NAME.name, "rate", "rating");
        fields.set(keys::RATING_SCALE.name, "--variant", scale.name);
        fields.set_list(keys::A, "ENGINE", self.engines);
        fields.set_flag(keys::SEED.name, self.play.seed);
        fields.set_flag(keys::GAMES.name, self.games);
        fields.set_flag(keys::PRECISION, self.precision);
        fields.set_flag(keys::CONFIDENCE.name, self.confidence);
        fields.set_flag(keys::BUILD.name, build.build);
        fields.set_flag(keys::CLOCK.name, clock);
        fields.set_flag(keys::RESTART_PROGRAMS.name, restart_programs.then_some(true));
        fields.set_flag(keys::TURNS.name, turns.then_some(true));
        fields.set_flag(keys::LOG.name, log.then_some(true));
        play(fields, &self.play, self.out, &self.results, GateFlag { gate: false }, interrupt)
    }
}
