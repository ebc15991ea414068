use super::interrupt::Interrupt;
use super::match_flags::{OPENINGS_HEADING, OpeningFlags};
use super::options::{BuildFlag, FormatFlag, ThreadsFlag};
use super::terminal::{CommandResult, ExitStatus, print_table, say};
use crate::base::error::bad_input;
use crate::base::input::{number, whole};
use crate::experiment::definition::{Experiment, Fields};
use crate::experiment::metrics::Metric;
use crate::render::table::Table;
use crate::run::lifecycle::run;
use crate::stats::{Confidence, GameVariance, Inference, Sprt};

/// Say how many games a precision takes, or a difference in strength needs to show
#[derive(clap::Args)]
#[command(allow_negative_numbers = true, mut_group(OPENINGS_HEADING, |group| group.requires("a")))]
#[command(after_help = "Examples:\n  millstat plan --precision 0.01 --rate 0.86\n  \
                        millstat plan --elo 20 medium v1")]
pub struct PlanArgs {
    #[command(flatten)]
    goal: Goal,
    /// The chance of detecting that lead
    #[arg(long, default_value_t = 0.8, value_parser = |text: &str| number(text, 0.5..=0.9999))]
    power: f64,
    /// The level of the intervals
    #[arg(long, value_name = "C", default_value = "0.95")]
    confidence: Confidence,
    /// The rate or score that you expect; a half needs the most games
    #[arg(long, default_value_t = 0.5, value_parser = |text: &str| number(text, 1e-9..=1.0 - 1e-9), conflicts_with = "a")]
    rate: f64,
    /// The share of draws that you expect, for a score
    #[arg(long, default_value_t = 0.0, value_parser = |text: &str| number(text, 0.0..=1.0), conflicts_with = "a")]
    draws: f64,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    pilot: Pilot,
}

#[derive(clap::Args)]
#[group(required = true, multiple = true)]
struct Goal {
    /// The half-width that a rate's or score's interval should have, such as 0.01
    #[arg(long, value_name = "H", value_parser = |text: &str| number(text, 1e-6..=0.5))]
    precision: Option<f64>,
    /// The lead to detect, in Elo
    #[arg(long, value_name = "ELO", value_parser = |text: &str| number(text, 0.01..=1000.0))]
    elo: Option<f64>,
}

/// A short match, which measures the variance in place of --rate and --draws.
#[derive(clap::Args)]
#[command(next_help_heading = "Pilot match")]
struct Pilot {
    /// An engine: a short match then measures the variance, with all that pairs and draws save
    #[arg(requires = "b")]
    a: Option<String>,
    /// Its opponent
    b: Option<String>,
    /// The length of the pilot match
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = |text: &str| whole(text, 20_u64..=1 << 30))]
    games: u64,
    /// Its seed
    #[arg(long, default_value_t = 1, value_parser = super::options::seed, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    build: BuildFlag,
    #[command(flatten)]
    openings: OpeningFlags,
}

#[derive(Default, serde::Serialize)]
struct GamesNeeded {
    goal: String,
    design: String,
    games: u64,
}

impl PlanArgs {
    pub fn run(self, interrupt: &Interrupt) -> CommandResult {
        let (rate, variance) = match &self.pilot.a {
            Some(_) => match self.pilot.measure(interrupt)? {
                Some(measured) => measured,
                None => return Ok(ExitStatus::Interrupted),
            },
            None => (self.rate, GameVariance::assumed(self.rate, self.draws)),
        };
        if self.draws / 2.0 > self.rate.min(1.0 - self.rate) || variance.0 <= 0.0 {
            Err(bad_input!("--draws: so many draws leave no room for a score of {rate} to vary"))?;
        }
        let (confidence, mut rows) = (self.confidence, Vec::new());
        let mut add = |goal: &str, design: &str, games: f64| {
            rows.push(GamesNeeded { goal: goal.into(), design: design.into(), games: games as u64 })
        };
        if let Some(half_width) = self.goal.precision {
            let goal = format!("precision of ±{half_width}");
            let binomial = rate * (1.0 - rate);
            let fixed = variance.games_for_precision(half_width, confidence);
            let watched = variance.games_for_watched_precision(half_width, binomial, confidence);
            add(&goal, "--games, fixed in advance", fixed);
            add(&goal, "--precision, watched as it runs", watched);
        }
        if let Some(elo) = self.goal.elo {
            let goal = format!("detect {elo} Elo");
            let [if_true, at_worst] = variance.sprt_games(&Sprt::new(0.0, elo)?);
            let fixed = variance.games_to_detect(elo, self.power, confidence);
            add(&goal, &format!("--games, fixed in advance, power {}", self.power), fixed);
            add(&goal, &format!("--sprt 0,{elo}, on average if the lead is real"), if_true);
            add(&goal, &format!("--sprt 0,{elo}, on average at worst"), at_worst);
        }
        print_table(Table::of(rows), self.format.format)
    }
}

impl Pilot {
    /// The score and its variance, or `None` if interrupted.
    fn measure(&self, interrupt: &Interrupt) -> anyhow::Result<Option<(f64, GameVariance)>> {
        let mut fields = Fields::default();
        self.a.iter().for_each(|a| fields.set("a", "engine A", a));
        self.b.iter().for_each(|b| fields.set("b", "engine B", b));
        self.openings.apply(&mut fields);
        fields.set_flag("games", Some(self.games));
        fields.set_flag("seed", Some(self.seed));
        fields.set_flag("build", self.build.build.as_ref());
        let findings =
            run(&Experiment::new(&fields)?, &self.threads.runner("games", interrupt)?, None)?;
        if !findings.is_complete() {
            return Ok(None);
        }
        let score = findings.results[0].tally.estimate(Metric::AScore, Inference::default());
        if score.interval.is_none() {
            Err(bad_input!(
                "the pilot's games only repeat each other: give it the standard openings"
            ))?;
        }
        let Some(rate) = score.value.filter(|rate| rate * (1.0 - rate) > 0.0) else {
            Err(bad_input!("one engine won every game of the pilot, which shows no variance"))?
        };
        let variance = rate * (1.0 - rate) * score.total as f64 / score.effective;
        say(format_args!("The pilot scored {rate:.3}, with a variance of {variance:.3} a game."));
        Ok(Some((rate, GameVariance(variance))))
    }
}
