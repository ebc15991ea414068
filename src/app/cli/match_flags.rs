//! The flags that say where games begin and how they are refereed. Each stands for the experiment key
//! of the same name, and is checked as that.

use crate::experiment::definition::Fields;

#[derive(clap::Args)]
#[command(next_help_heading = "Game and openings")]
pub struct OpeningFlags {
    /// The game, with any rule options: morabaraba:pieces=9 [default: the one that a file of openings
    /// or positions names, or else morabaraba]
    #[arg(long)]
    variant: Option<String>,
    /// `standard`, fixed first turns, or a file with one opening on each line [default: standard,
    /// unless an engine plays itself with no test, or one of the next two flags is given]
    #[arg(long, value_name = "standard|TURNS|FILE")]
    opening: Option<String>,
    /// Random turns before the engines take over, the same in both games of a pair. 0 is the empty board
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    opening_turns: Option<String>,
    /// Start from this position or FEN, or from each in a file
    #[arg(long, value_name = "POSITION|FILE", allow_hyphen_values = true)]
    position: Option<String>,
    /// Whether such a file is a `sample` of openings in general, or `fixed`: itself the question
    /// [default: sample]
    #[arg(long, value_name = "KIND")]
    openings_are: Option<String>,
}

impl OpeningFlags {
    pub fn apply(&self, fields: &mut Fields) {
        fields.set_flag("variant", self.variant.as_ref());
        fields.set_flag("position", self.position.as_ref());
        fields.set_flag("opening_turns", self.opening_turns.as_ref());
        fields.set_flag("opening", self.opening.as_ref());
        fields.set_flag("openings_are", self.openings_are.as_ref());
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Refereeing")]
pub struct RefereeFlags {
    /// Seconds for each side's game and for each of its turns, such as 10+0.1. It is for v3, v4 and
    /// other programs, which lose when their time is up
    #[arg(long, value_name = "BASE+INCREMENT")]
    clock: Option<String>,
    /// Another clock for engine `a` alone
    #[arg(long, value_name = "BASE+INCREMENT")]
    a_clock: Option<String>,
    /// Another clock for engine `b` alone
    #[arg(long, value_name = "BASE+INCREMENT")]
    b_clock: Option<String>,
    /// By how many milliseconds a turn may overstep the time that is left [default: 0]
    #[arg(long, value_name = "MS", allow_negative_numbers = true)]
    time_margin_ms: Option<String>,
    /// Start each program anew for every game
    #[arg(long)]
    restart_programs: bool,
    /// End each game at its true value as soon as these solved tables reach it
    #[arg(long, value_name = "TABLES")]
    adjudicate: Option<String>,
    /// Let the tables end a game only once both sides together have at most N pieces, on the board
    /// and in hand
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    adjudicate_pieces: Option<String>,
    /// Write turns.csv, with the score, nodes and time of every turn
    #[arg(long)]
    turns: bool,
    /// Keep in logs/ what programs said and were told, also where they do not forfeit
    #[arg(long)]
    log: bool,
}

impl RefereeFlags {
    pub fn apply(&self, fields: &mut Fields) {
        fields.set_flag("clock", self.clock.as_ref());
        fields.set_flag("a_clock", self.a_clock.as_ref());
        fields.set_flag("b_clock", self.b_clock.as_ref());
        fields.set_flag("time_margin_ms", self.time_margin_ms.as_ref());
        fields.set_flag("adjudicate", self.adjudicate.as_ref());
        fields.set_flag("adjudicate_pieces", self.adjudicate_pieces.as_ref());
        fields.set_flag("restart_programs", self.restart_programs.then_some(true));
        fields.set_flag("turns", self.turns.then_some(true));
        fields.set_flag("log", self.log.then_some(true));
    }

    /// Whether a flag was given that means nothing without an output folder.
    pub fn needs_folder(&self) -> bool {
        self.turns || self.log
    }
}

/// Flags that stand in place of the experiment keys of the same names, and are checked with them.
#[derive(clap::Args)]
#[command(next_help_heading = "Sampling")]
pub struct SamplingFlags {
    /// Games in each cell, in side-swapped pairs; the cap if it stops early [default: 1000, or a
    /// cap of 1000000]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    /// Stop when a sequential test accepts that `a` leads by ELO0, or by ELO1
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// The scale of those bounds: logistic or normalized [default: logistic]
    #[arg(long, value_name = "SCALE")]
    sprt_scale: Option<String>,
    /// The SPRT's chance of accepting ELO1 when ELO0 is true [default: 0.05]
    #[arg(long, allow_negative_numbers = true)]
    alpha: Option<String>,
    /// The SPRT's chance of accepting ELO0 when ELO1 is true [default: 0.05]
    #[arg(long, allow_negative_numbers = true)]
    beta: Option<String>,
    /// Stop when the interval's half-width is at most H, such as 0.01
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    precision: Option<String>,
    /// The metric that the run is about, which its report opens with and --precision watches
    #[arg(long)]
    metric: Option<String>,
    /// Another metric for --precision to watch [default: that one, or a_score]
    #[arg(long, value_name = "METRIC")]
    precision_metric: Option<String>,
    /// The level of the intervals [default: 0.95]
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    confidence: Option<String>,
    /// The interval for rates: wilson or clopper-pearson [default: wilson]
    #[arg(long, value_name = "METHOD")]
    interval: Option<String>,
}

impl SamplingFlags {
    pub fn apply(&self, fields: &mut Fields) {
        let flags = [
            ("games", &self.games),
            ("sprt", &self.sprt),
            ("sprt_scale", &self.sprt_scale),
            ("alpha", &self.alpha),
            ("beta", &self.beta),
            ("precision", &self.precision),
            ("metric", &self.metric),
            ("precision_metric", &self.precision_metric),
            ("confidence", &self.confidence),
            ("interval", &self.interval),
        ];
        flags.into_iter().for_each(|(key, value)| fields.set_flag(key, value.as_ref()));
    }
}
