//! The flags that several commands share.

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::interrupt::Interrupt;
use super::progress::progress_bar;
use crate::base::error::{Locate, Result};
use crate::base::input::{Named, Sources, file, whole};
use crate::base::threads::{busy_threads, thread_pool};
use crate::engine::LoadedSpec;
use crate::experiment::definition::{keys, open_engine};
use crate::game::{Game, Position, Variant, parse_turns};
use crate::render::table::Format;
use crate::run::archive::ColumnNames;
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

/// A position, turns from the start, or a position and the turns after it. Or a file that holds those.
pub fn read_game(text: &str, variant: &Variant) -> Result<Game> {
    read_text_or_file(text, |text| parse_game(text.trim(), variant))
}

fn parse_game(text: &str, variant: &Variant) -> Result<Game> {
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let (start, turns) = match (variant.position(text), variant.position(first)) {
        (Ok(position), _) => (position, ""),
        (_, Ok(position)) => (position, rest),
        (Err(fault), _) if text.is_empty() || text.contains('/') => return Err(fault),
        _ => (variant.start(), text),
    };
    let mut game = Game::from_position(*variant, start);
    for (number, turn) in (1..).zip(parse_turns(turns)?) {
        game.play(turn).at(format_args!("turn {number}"))?;
    }
    Ok(game)
}

/// The value of `--position`.
pub fn read_position(text: &str, variant: &Variant) -> Result<Position> {
    read_text_or_file(text, |text| variant.position(text))
}

fn read_text_or_file<T>(text: &str, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    match parse(text) {
        Err(_) if Path::new(text).is_file() => parse(&file::read(Path::new(text), 1)?).at(text),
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

#[derive(clap::Args)]
pub struct BuildFlag {
    #[arg(long, value_name = "COMMAND", help = keys::BUILD_HELP)]
    pub build: Option<String>,
}

impl BuildFlag {
    /// Engines on the command line, which may be programs. Each comes with what messages call it.
    pub fn open<'a>(
        &self,
        engines: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Vec<LoadedSpec>> {
        let sources = Sources::default().building_with(self.build.clone());
        let open = |(place, text)| Ok(open_engine(text, &[], &sources).at(place)?.spec);
        let engines = engines.into_iter().map(open).collect::<Result<_>>()?;
        sources.check_build_is_used().at("--build").map(|()| engines)
    }
}

pub fn seed(text: &str) -> Result<u64> {
    whole(text, 0..=u64::MAX)
}

fn threads(text: &str) -> Result<NonZero<usize>> {
    Ok(NonZero::new(whole(text, 1..=1024)?).unwrap_or(NonZero::<usize>::MIN))
}

impl ThreadsFlag {
    pub fn count(&self) -> usize {
        busy_threads(self.threads)
    }

    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        thread_pool(self.threads)
    }

    /// Its progress bar counts `unit`s.
    pub fn runner(&self, unit: &'static str, interrupt: &Interrupt) -> anyhow::Result<Runner> {
        let runner = Runner::new(self.threads, interrupt.resources()?);
        Ok(Runner { progress: Arc::new(progress_bar(unit)), ..runner })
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
