//! Every key of an experiment besides the settings of rules and engines. Declaring one here makes it
//! known in files, and gives it any flag, which is also its keyword in Python.

use std::fmt;

use super::scales::RatingScale;
use crate::base::error::{Result, bad_input};
use crate::base::input::{Named, boolean, choose, whole};
use crate::engine::Clock;
use crate::experiment::metrics::Metric;
use crate::stats::{Confidence, EloScale, RateInterval, Sprt};
use Takes::{Anything, Nothing, Number, Word};

pub const MOST_GAMES: u64 = 1_000_000_000_000;
pub const NEWEST_FORMAT: u32 = 2;
pub const BUILD_HELP: &str = "A shell command that compiles each program from git, once in its commit's own files, such as make";

/// A key whose value is read from its text alone.
pub struct KeyOf<T> {
    pub name: &'static str,
    pub read: fn(&str) -> Result<T>,
}

pub struct KeyFlag {
    pub key: &'static str,
    /// Its place under its heading in the help.
    pub place: u8,
    pub takes: Takes,
    pub help: &'static str,
}

/// What follows a flag, by the name that the help gives it.
pub enum Takes {
    Nothing,
    Word(&'static str),
    /// It may be negative.
    Number(&'static str),
    /// It may begin with a hyphen.
    Anything(&'static str),
}

/// Declares a list of names, a list of flags, and a constant for each key. That is a [`KeyOf`] if it
/// has a type and a reader, and else its bare name, for a user that needs more than its text to read it.
macro_rules! keys {
    ($names:ident, $flags:ident: $(
        $key:ident $(: $type:ty)? = $name:literal $(, $read:expr)?
        $(=> flag($place:literal, $takes:expr, $help:expr))?;
    )+) => {
        $(keys!($key = $name $(, $type)? $(, $read)?);)+
        pub const $names: &[&str] = &[$($name),+];
        pub const $flags: &[KeyFlag] =
            &[$($(KeyFlag { key: $name, place: $place, takes: $takes, help: $help },)?)+];
    };
    ($key:ident = $name:literal) => { pub const $key: &str = $name; };
    ($key:ident = $name:literal, $type:ty, $read:expr) => {
        pub const $key: KeyOf<$type> = KeyOf { name: $name, read: $read };
    };
}

// These hold one value for the whole experiment.
keys! { EXPERIMENT_KEYS, SAMPLING_FLAGS:
    FORMAT: u32 = "format", format;
    NAME: String = "name", text;
    DESCRIPTION: String = "description", text;
    QUESTION: String = "question", text;
    ANSWER = "answer";
    METRIC: Metric = "metric", Metric::from_name => flag(7, Word("METRIC"),
        "The metric that the run is about, which its report opens with and --precision watches");
    SEED: u64 = "seed", |text| whole(text, 0..=u64::MAX);
    GAMES: u64 = "games", |text| whole(text, 1..=MOST_GAMES) => flag(1, Number("N"),
        "Games in each cell, in side-swapped pairs; the cap if it stops early [default: 1000, or a \
         cap of 1000000]");
    CONFIDENCE: Confidence = "confidence", str::parse => flag(9, Number("C"),
        "The level of the intervals [default: 0.95]");
    INTERVAL: RateInterval = "interval", RateInterval::from_name => flag(10, Word("METHOD"),
        "The interval for rates: wilson or clopper-pearson [default: wilson]");
    BRANCHING: bool = "branching", boolean;
    ANCHOR = "anchor";
    RATING_SCALE: RatingScale = "rating_scale", RatingScale::named;
    SPRT = "sprt" => flag(2, Anything("ELO0,ELO1"),
        "Stop when a sequential test accepts that `a` leads by ELO0, or by ELO1");
    SPRT_SCALE: EloScale = "sprt_scale", EloScale::from_name => flag(3, Word("SCALE"),
        "The scale of those bounds: logistic or normalized [default: logistic]");
    ALPHA: f64 = "alpha", Sprt::parse_error_rate => flag(4, Number("ALPHA"),
        "The SPRT's chance of accepting ELO1 when ELO0 is true [default: 0.05]");
    BETA: f64 = "beta", Sprt::parse_error_rate => flag(5, Number("BETA"),
        "The SPRT's chance of accepting ELO0 when ELO1 is true [default: 0.05]");
    PRECISION = "precision" => flag(6, Number("H"),
        "Stop when the interval's half-width is at most H, such as 0.01");
    PRECISION_METRIC: Metric = "precision_metric", Metric::from_name => flag(8, Word("METRIC"),
        "Another metric for --precision to watch [default: that one, or a_score]");
    CLAIM = "claim";
    CONTRAST = "contrast";
    MARK = "mark";
    ONLY = "only";
    FILES = "files";
    QUICK = "quick";
    EXTERNAL = "external";
    VARIANTS = "variants";
}

keys! { REFEREEING_KEYS, REFEREEING_FLAGS:
    CLOCK: Clock = "clock", str::parse => flag(1, Word("BASE+INCREMENT"),
        "Seconds for each side's game and for each of its turns, such as 10+0.1. It is for v3, v4 \
         and other programs, which lose when their time is up");
    A_CLOCK: Clock = "a_clock", str::parse => flag(2, Word("BASE+INCREMENT"),
        "Another clock for engine `a` alone");
    B_CLOCK: Clock = "b_clock", str::parse => flag(3, Word("BASE+INCREMENT"),
        "Another clock for engine `b` alone");
    TIME_MARGIN_MS: u64 = "time_margin_ms", |text| whole(text, 0..=86_400_000) => flag(4, Number("MS"),
        "By how many milliseconds a turn may overstep the time that is left [default: 0]");
    ADJUDICATE = "adjudicate" => flag(6, Word("TABLES"),
        "End each game at its true value as soon as these solved tables reach it");
    ADJUDICATE_PIECES: u32 = "adjudicate_pieces", |text| whole(text, 6..=24) => flag(7, Number("N"),
        "Let the tables end a game only once both sides together have at most N pieces, on the \
         board and in hand");
    RESTART_PROGRAMS: bool = "restart_programs", boolean => flag(5, Nothing,
        "Start each program anew for every game");
    TURNS: bool = "turns", boolean => flag(8, Nothing,
        "Write turns.csv, with the score, nodes and time of every turn");
    LOG: bool = "log", boolean => flag(9, Nothing,
        "Keep in logs/ what programs said and were told, also where they do not forfeit");
    BUILD: String = "build", text => flag(10, Word("COMMAND"), BUILD_HELP);
}

// These shape the cells.
keys! { CELL_KEYS, OPENING_FLAGS:
    VARIANT = "variant" => flag(1, Word("VARIANT"),
        "The game, with any rule options: morabaraba:pieces=9 [default: the one that a file of \
         openings or positions names, or else morabaraba]");
    A = "a";
    B = "b";
    ENGINES = "engines";
    POSITION = "position" => flag(4, Anything("POSITION|FILE"),
        "Start from this position or FEN, or from each in a file");
    OPENING = "opening" => flag(2, Word("standard|TURNS|FILE"),
        "`standard`, fixed first turns, or a file with one opening on each line [default: standard, \
         unless an engine plays itself with no test, or one of the next two flags is given]");
    OPENING_TURNS: u32 = "opening_turns", |text| whole(text, 0..=1000) => flag(3, Number("K"),
        "Random turns before the engines take over, the same in both games of a pair. 0 is the \
         empty board");
    OPENINGS_ARE: bool = "openings_are", is_sample => flag(5, Word("KIND"),
        "Whether such a file is a `sample` of openings in general, or `fixed`: itself the question \
         [default: sample]");
    SYMMETRY: bool = "symmetry", boolean;
}

pub fn text(text: &str) -> Result<String> {
    Ok(text.to_owned())
}

fn format(text: &str) -> Result<u32> {
    match text.parse() {
        Ok(format @ 1..=NEWEST_FORMAT) => Ok(format),
        _ => Err(bad_input!("this release reads experiment files of formats 1 and 2, not {text}")),
    }
}

fn is_sample(text: &str) -> Result<bool> {
    choose("value", text, &[("sample", true), ("fixed", false)]).copied()
}

/// As advice names it, to those who give flags and those who write files.
impl<T> fmt::Display for KeyOf<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "--{} (`{}` in a file)", self.name.replace('_', "-"), self.name)
    }
}
