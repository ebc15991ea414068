use std::path::PathBuf;

use super::interrupt::Interrupt;
use super::match_flags::RatingFlags;
use super::options::ResultFlags;
use super::playing::{GateFlag, NEEDS_A_FOLDER, PlayFlags, play};
use super::terminal::CommandResult;
use crate::base::error::{Locate, bad_input};
use crate::experiment::definition::{Experiment, RatingScale, keys};
use crate::game::Variant;

const CLOCK_HELP: &str = "Seconds for the game and for each turn, such as 10+0.1, of those rated engines that can use a clock. The rungs have none";

/// Rate engines on a fixed scale, or a program's whole history from git
///
/// Each engine plays a ladder of ten built-in engines on the standard openings. On that scale
/// `medium` is 1500. With several engines, each is also compared with the one before it.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  millstat rate ./mine.py\n  \
                        millstat rate git:v1..HEAD:mine.py --out runs/history\n  \
                        millstat rate git:HEAD~1:engine git:HEAD:engine --build make")]
#[command(mut_arg("clock", |flag| flag.help(CLOCK_HELP)))]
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
    programs: RatingFlags,
    /// An experiment file that declares an engine, as one for UCI needs
    #[arg(long, value_name = "FILE")]
    declarations: Option<PathBuf>,
    #[command(flatten)]
    play: PlayFlags,
}

impl RateArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        if self.out.is_none() && (self.play.needs_folder() || self.programs.needs_folder()) {
            Err(bad_input!("{NEEDS_A_FOLDER}"))?;
        }
        let scale = RatingScale::of(&self.variant).at("--variant")?;
        let declared = self.declarations.as_deref().map(Experiment::read_fields).transpose()?;
        let mut fields = declared.unwrap_or_default();
        fields.keep_only(|key| [keys::EXTERNAL, keys::FILES, keys::BUILD.name].contains(&key));
        fields.set(keys::NAME.name, "rate", "rating");
        fields.set(keys::RATING_SCALE.name, "--variant", scale.name);
        fields.set_list(keys::A, "engine", self.engines);
        fields.set_flag(keys::SEED.name, self.play.seed);
        fields.set_flag(keys::GAMES.name, self.games);
        fields.set_flag(keys::PRECISION, self.precision);
        fields.set_flag(keys::CONFIDENCE.name, self.confidence);
        self.programs.apply(&mut fields);
        play(fields, &self.play, self.out, &self.results, GateFlag { gate: false }, interrupt)
    }
}
