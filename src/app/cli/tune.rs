use std::path::PathBuf;

use super::going_on::{OccupiedFlags, command_with, interrupted, offer_to_resume};
use super::interrupt::Interrupt;
use super::match_flags::{OpeningFlags, RefereeFlags};
use super::options::{ResultFlags, ThreadsFlag};
use super::playing::print_findings;
use super::terminal::{CommandResult, ExitStatus, print, say, say_all};
use crate::base::error::{Error, Locate, bad_input};
use crate::base::input::{Sources, whole};
use crate::engine::PlayerSpec;
use crate::engine::v3::Tuner;
use crate::experiment::definition::{Experiment, Fields, open_engine};
use crate::game::Variant;
use crate::render::table::Format;
use crate::run::store::identity;
use crate::study::export::refresh_report;
use crate::study::tuning::{
    KEEPS_THE_GIVEN, Parameter, TUNED, TuningEnd, TuningRequest, TuningResult, WeightsJob, digest,
};

/// Tune any engine's numeric settings, or the weights of v3, by self-play
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    millstat tune --engine ./mine.py --parameter mobility=0..20 --parameter two=0..40 --out runs/tuned\n  \
    millstat tune --variant lasker-morris --out lasker.csv\n  \
    millstat match v3:nodes=5000,weights=lasker.csv v3:nodes=5000 --variant lasker-morris --sprt 0,20")]
pub struct TuneArgs {
    /// The engine to start from. With --parameter it may be any, and else it is a v3 [default:
    /// v3:nodes=2000,weights=plain]
    #[arg(long)]
    engine: Option<String>,
    /// A setting to tune by SPSA, and its range. Whole bounds give whole values
    #[arg(long, value_name = "NAME=LEAST..MOST", requires = "engine")]
    parameter: Vec<Parameter>,
    /// Games in all with --parameter [default: 20000], and else in each round [default: 4000]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| whole(text, 1_u64..=1_000_000_000))]
    games: Option<u64>,
    /// For the weights of v3: each round plays games with the last round's, and fits new ones
    #[arg(long, value_name = "N", default_value_t = 5, conflicts_with = "parameter")]
    #[arg(value_parser = |text: &str| whole(text, 1_u64..=1000))]
    rounds: u64,
    /// An experiment file that declares the engine, as one for UCI needs. Its game, openings and
    /// refereeing hold too, unless a flag gives others
    #[arg(long, value_name = "FILE", requires = "parameter")]
    declarations: Option<PathBuf>,
    /// The seed of the games
    #[arg(long, default_value_t = 1, value_parser = super::options::seed, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// With --parameter a folder, and else the file of weights for v3:weights=FILE
    #[arg(long, value_name = "DIR|FILE")]
    out: PathBuf,
    #[command(flatten)]
    occupied: OccupiedFlags,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    referee: RefereeFlags,
}

impl TuneArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        match self.engine.as_ref().filter(|_| !self.parameter.is_empty()) {
            Some(engine) => self.tune_settings(engine, interrupt),
            None => self.tune_weights(interrupt),
        }
    }

    fn match_flags(&self) -> Fields {
        let mut flags = Fields::default();
        self.openings.apply(&mut flags);
        self.referee.apply(&mut flags);
        flags
    }

    fn tune_settings(&self, engine: &str, interrupt: &Interrupt) -> CommandResult {
        let declared = self.declarations.as_deref().map(Experiment::read_fields).transpose()?;
        let mut flags = self.match_flags();
        flags.set_flag("games", self.games.or(Some(20_000)));
        flags.set_flag("seed", Some(self.seed));
        let request = TuningRequest {
            declarations: declared.unwrap_or_default(),
            flags,
            engine: engine.into(),
            parameters: self.parameter.clone(),
        };
        let runner = self.threads.runner("games", interrupt)?;
        let if_occupied = self.occupied.if_occupied();
        let tuning = request.tuning(&self.out, if_occupied, &runner.resources)?;
        say_all("note", &tuning.notes);
        let end = tuning.run(&runner, &self.out, if_occupied);
        runner.progress.finish();
        let TuningEnd { path, result } = match end {
            // The cure is mostly a change, after which it is another tuning.
            Err(error @ Error::Failed(_)) => Err(error).inspect_err(|_| {
                say(format_args!(
                    "The games so far are kept, in case it was an accident. Once the engine is mended or \
                     its range narrowed, start again with:\n  {}",
                    command_with("--force")
                ))
            })?,
            end => offer_to_resume(end, Some(if_occupied))?,
        };
        let (table, warnings) = digest(&path);
        if self.results.format() == Format::Table {
            print(|to| table.write(Format::Table, to).and_then(|()| writeln!(to)))?;
        }
        let Some(TuningResult { findings, has_lost, best }) = result else {
            return Ok(interrupted(Some(if_occupied)));
        };
        say_all("warning", refresh_report(&self.out));
        let printed = print_findings(&findings, &self.results);
        say_all("warning", warnings);
        let stored = if has_lost {
            KEEPS_THE_GIVEN.into()
        } else {
            format!("Its {TUNED} has the tuned engine")
        };
        say(format_args!("Wrote {}. {stored}: {best}", self.out.display()));
        printed
    }

    fn tune_weights(&self, interrupt: &Interrupt) -> CommandResult {
        const MOST_GAMES: u64 = 1_000_000;
        let text = self.engine.as_deref().unwrap_or("v3:nodes=2000,weights=plain");
        let engine = open_engine(text, &[], &Sources::default()).at("--engine")?.spec;
        let PlayerSpec::V3(player) = PlayerSpec::clone(&engine) else {
            return Err(bad_input!(
                "--engine: only v3 can be tuned without --parameter, not `{engine}`. Name the \
                 settings to tune, as in --parameter mobility=0..20"
            ))?;
        };
        let games = whole(&self.games.unwrap_or(4000).to_string(), 1..=MOST_GAMES).at("--games")?;
        let mut flags = self.match_flags();
        if let Some(key) = flags.keep_only(|key| key == "variant").first() {
            Err(bad_input!("--{} needs --parameter", key.replace('_', "-")))?;
        }
        let variant: Variant = flags.one("variant", str::parse)?.unwrap_or_default();
        let weights = engine.weights(&player, &variant.rules);
        let job = WeightsJob {
            tuner: Tuner { variant, player, weights, seed: self.seed },
            identity: identity::Weights {
                engine: engine.to_string(),
                variant: variant.to_string(),
                games,
                seed: self.seed,
                rounds: self.rounds,
            },
            is_reproducible: engine.is_reproducible(),
        };
        let runner = self.threads.runner("games", interrupt)?;
        let if_occupied = self.occupied.if_occupied();
        let is_finished = job.run(&runner, &self.out, if_occupied);
        runner.progress.finish();
        if !offer_to_resume(is_finished, Some(if_occupied))? {
            return Ok(interrupted(Some(if_occupied)));
        }
        say(format_args!("Wrote {}", self.out.display()));
        Ok(ExitStatus::Done)
    }
}
