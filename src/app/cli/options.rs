//! The flags that several commands share.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::interrupt::Interrupt;
use super::progress::progress_bar;
use crate::base::error::{Locate, Result};
use crate::base::input::{Named, Sources, file, whole};
use crate::engine::LoadedSpec;
use crate::experiment::definition::{Fields, Shard, open_engine};
use crate::game::{Position, Variant};
use crate::render::table::Format;
use crate::run::archive::ColumnNames;
use crate::run::lifecycle::{Destination, IfOccupied};
use crate::run::store::GamesFormat;
use crate::run::tournament::Runner;

#[derive(clap::Args)]
pub struct FormatFlag {
    /// How to print the results
    #[arg(long, value_parser = one_of::<Format>(), default_value = "table", ignore_case = true)]
    pub format: Format,
}

/// How a command prints the results of its games.
#[derive(clap::Args)]
pub struct ResultFlags {
    #[command(flatten)]
    format: FormatFlag,
    /// In any format, give the rounded table that the terminal shows and not every row and digit
    #[arg(long)]
    pub rounded: bool,
}

impl ResultFlags {
    pub fn format(&self) -> Format {
        self.format.format
    }
}

#[derive(clap::Args)]
pub struct VariantFlag {
    /// The game, with any rule options: morabaraba:pieces=9
    #[arg(long, default_value_t)]
    pub variant: Variant,
}

#[derive(clap::Args)]
pub struct PositionFlag {
    /// `start`, or first's points, second's points, both hands and the side to move:
    /// a1,d2/b4/10,11/second. Or Sanmill's FEN, or a file that holds either
    #[arg(long, default_value = "start", allow_hyphen_values = true)]
    position: String,
}

impl PositionFlag {
    pub fn read(&self, variant: &Variant) -> Result<Position> {
        read_position(&self.position, variant)
    }
}

/// The value of `--position`.
pub fn read_position(text: &str, variant: &Variant) -> Result<Position> {
    match variant.position(text) {
        Err(_) if Path::new(text).is_file() => {
            variant.position(&file::read(Path::new(text), 1)?).at(text)
        }
        read => read.at("--position"),
    }
}

#[derive(clap::Args)]
pub struct EncodingFlag {
    /// The file's encoding, such as windows-1252 for what Excel calls ANSI [default: UTF-8, or what
    /// its byte-order mark says]
    #[arg(long, value_name = "LABEL", value_parser = file::encoding)]
    encoding: Option<&'static encoding_rs::Encoding>,
}

impl EncodingFlag {
    pub fn of(&self, path: &Path) -> file::TextFile {
        file::TextFile { path: path.to_owned(), encoding: self.encoding }
    }
}

#[derive(clap::Args)]
pub struct ThreadsFlag {
    /// How many threads to use; it changes no result [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads, allow_negative_numbers = true)]
    pub threads: Option<NonZero<usize>>,
}

/// Reads a name from a list, which the help and the completions then show.
pub fn one_of<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::all().map(T::name)).try_map(|name| T::from_name(&name))
}

/// An engine on the command line, which may be a program.
pub fn any_engine(text: &str) -> Result<LoadedSpec> {
    Ok(open_engine(text, &[], &Sources::default())?.spec)
}

pub fn seed(text: &str) -> Result<u64> {
    whole(text, 0..=u64::MAX)
}

fn threads(text: &str) -> Result<NonZero<usize>> {
    Ok(NonZero::new(whole(text, 1..=1024)?).unwrap_or(NonZero::<usize>::MIN))
}

impl ThreadsFlag {
    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        Runner::new(self.threads, Default::default()).pool()
    }

    pub fn runner(&self, interrupt: &Interrupt) -> anyhow::Result<Runner> {
        let runner = Runner::new(self.threads, interrupt.resources()?);
        Ok(Runner { progress: Arc::new(progress_bar("games")), ..runner })
    }
}

/// What is written, and what happens to a run that is there already.
#[derive(clap::Args)]
pub struct OutputFlags {
    /// Replace a different run in the output folder
    #[arg(long)]
    force: bool,
    /// Write summaries only, with no file of games
    #[arg(long)]
    no_games: bool,
    /// The format of the file of games
    #[arg(long, value_parser = one_of::<GamesFormat>(), value_name = "FORMAT", conflicts_with = "no_games")]
    games_format: Option<GamesFormat>,
}

impl OutputFlags {
    /// `usual_games` is the format of the games where no flag speaks of them.
    pub fn destination(&self, folder: PathBuf, usual_games: Option<GamesFormat>) -> Destination {
        let if_occupied = if self.force { IfOccupied::Replace } else { IfOccupied::Refuse };
        Destination {
            folder,
            if_occupied,
            games: self.games_format.or(usual_games).filter(|_| !self.no_games),
        }
    }
}

/// The flags of every command that plays games.
#[derive(clap::Args)]
#[command(next_help_heading = "Playing")]
pub struct PlayFlags {
    /// The seed that every game follows from [default: 1, or the experiment's]
    #[arg(long, value_parser = seed, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Play only every Nth pair of each cell, starting from the Ith, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Go on from the run in the output folder, also with more games or cells
    #[arg(long, conflicts_with = "force")]
    pub resume: bool,
    /// List the cells and estimate time and disk from a short sample, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    output: OutputFlags,
}

impl PlayFlags {
    pub fn runner(&self, interrupt: &Interrupt) -> anyhow::Result<Runner> {
        Ok(Runner { shard: self.shard.unwrap_or(Shard::WHOLE), ..self.threads.runner(interrupt)? })
    }

    pub fn destination(&self, folder: PathBuf, usual_games: Option<GamesFormat>) -> Destination {
        let destination = self.output.destination(folder, usual_games);
        let if_occupied = if self.resume { IfOccupied::Resume } else { destination.if_occupied };
        Destination { if_occupied, ..destination }
    }

    /// Whether a flag was given that means nothing without an output folder.
    pub fn needs_folder(&self) -> bool {
        self.resume || self.shard.is_some() || self.output.games_format.is_some()
    }
}

#[derive(clap::Args)]
pub struct GateFlag {
    /// Exit with 3 unless every sequential test passed, every claim is consistent and nobody forfeited
    #[arg(long, conflicts_with_all = ["shard", "dry_run"])]
    pub gate: bool,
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
        // The flag goes before a file's `precision_metric` too.
        if let Some(metric) = self
            .metric
            .as_ref()
            .filter(|_| self.precision_metric.is_none() && fields.get("precision_metric").is_some())
        {
            fields.set("precision_metric", "--metric", metric);
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Columns of someone else's file")]
pub struct ColumnFlags {
    /// The column of the player who moved first
    #[arg(long, value_name = "COLUMN", requires = "second")]
    first: Option<String>,
    /// The column of the player who moved second
    #[arg(long, value_name = "COLUMN", requires = "first")]
    second: Option<String>,
    /// The column of the result
    #[arg(long, value_name = "COLUMN")]
    result: Option<String>,
}

impl ColumnFlags {
    pub fn names(self) -> ColumnNames {
        ColumnNames { first: self.first, second: self.second, result: self.result }
    }
}
